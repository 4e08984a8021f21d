import { Changes } from '../changes.ts';
import type { Repo } from './repo.ts';

export interface GitHubRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  body: unknown;
  /** Missing while the request is held, and zero if the connection was dropped. */
  status?: number;
}

export class State {
  /** Whose token it is. Pushes over HTTP are theirs too. */
  readonly login = 'olivia';
  token = 'made-up-github-token-1';
  url = '';
  /** Where logs are downloaded from. */
  storageUrl = '';
  clockOffsetMs = 0;
  readonly folder: string;
  readonly repos: Repo[] = [];
  readonly requests: GitHubRequest[] = [];
  readonly violations: string[] = [];
  readonly changes = new Changes(() =>
    this.requests
      .slice(-30)
      .map(({ method, path, status }) => `${method} ${path} ${status ?? 'held'}`)
      .concat(this.violations)
      .join('\n'),
  );
  #lastId = 1000;

  constructor(folder: string) {
    this.folder = folder;
  }

  nextId() {
    return ++this.#lastId;
  }

  now() {
    return Date.now() + this.clockOffsetMs;
  }

  timestamp() {
    return new Date(this.now()).toISOString().replace(/\.\d+/, '');
  }

  repo(owner = '', name = '') {
    return this.repos.find((repo) => repo.fullName.toLowerCase() === `${owner}/${name}`.toLowerCase());
  }

  changed() {
    this.changes.emit('change');
  }
}
