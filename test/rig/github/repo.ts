import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Files } from '../project.ts';
import { BareRepository, GIT_ENV, type MergeMethod } from './bare-repository.ts';
import { Ci } from './ci.ts';
import { Issue, type IssueFields, Pull, type PullFields } from './issue.ts';
import type { State } from './state.ts';

type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read';

export interface RepoOptions {
  /** The path of a git repository whose branches it starts with. */
  from?: string;
  /** Otherwise, the files of its first commit. */
  files?: Files;
}

interface Push {
  branch: string;
  /** Missing for a new branch. */
  before?: string;
  /** Missing for a deleted one. */
  after?: string;
  forced: boolean;
}

/** A public repository. */
export class Repo {
  readonly state: State;
  readonly owner: string;
  readonly name: string;
  readonly parent: Repo | undefined;
  readonly bare: BareRepository;
  readonly defaultBranch: string;
  /** With the pull requests, which share their numbers. */
  readonly issues: Issue[] = [];
  /** Those that came over HTTP, so not the ones that a test made with `commit`. */
  readonly pushes: Push[] = [];
  readonly checks = new Map<string, Ci>();
  branches: Map<string, string>;
  mergeMethods: MergeMethod[] = ['merge', 'squash', 'rebase'];
  readonly #roles = new Map<string, Role>();

  constructor(
    state: State,
    fullName: string,
    { from, files = { 'README.md': 'Hello\n' } }: RepoOptions,
    parent?: Repo,
  ) {
    [this.owner = '', this.name = ''] = fullName.split('/');
    this.state = state;
    this.parent = parent;
    this.bare = new BareRepository(join(state.folder, `${fullName}.git`), from);
    this.defaultBranch = from ? this.bare.git('symbolic-ref', '--short', 'HEAD') : 'main';
    this.branches = from ? this.bare.branches() : new Map();
    this.#roles.set(this.owner, 'admin');
    state.repos.push(this);
    if (!from) this.commit('main', files, 'Start the project');
  }

  get fullName() {
    return `${this.owner}/${this.name}`;
  }

  /** As the client names it. */
  get id() {
    return { owner: this.owner, name: this.name };
  }

  get url() {
    return `${this.state.url}/${this.fullName}`;
  }

  /** It is served by the test's own process, so a synchronous git command that uses it would hang. */
  get cloneUrl() {
    return `${this.url}.git`;
  }

  get pulls() {
    return this.issues.filter((issue) => issue instanceof Pull);
  }

  fork(owner = this.state.login) {
    return new Repo(this.state, `${owner}/${this.name}`, { from: this.bare.path }, this);
  }

  /** Makes this a remote of a checkout. As `origin`, its default branch is tracked too, as after a clone. */
  addAsRemote(checkout: string, remote = 'origin') {
    const git = (...args: string[]) => execFileSync('git', args, { cwd: checkout, env: GIT_ENV, stdio: 'pipe' });
    git('remote', 'add', remote, this.cloneUrl);
    git('fetch', this.bare.path, `+refs/heads/*:refs/remotes/${remote}/*`);
    if (remote === 'origin') git('branch', `--set-upstream-to=origin/${this.defaultBranch}`, this.defaultBranch);
  }

  setPermission(login: string, role: Role) {
    this.#roles.set(login, role);
  }

  roleOf(login: string) {
    return this.#roles.get(login) ?? 'read';
  }

  canPush(login: string) {
    return ['admin', 'maintain', 'write'].includes(this.roleOf(login));
  }

  openIssue(fields: IssueFields) {
    return this.#add(new Issue(this, fields));
  }

  openPull(fields: PullFields) {
    return this.#add(new Pull(this, fields));
  }

  ci(commit: string) {
    return this.checks.getOrInsertComputed(commit, () => new Ci(this.state));
  }

  tip(branch = this.defaultBranch) {
    const commit = this.branches.get(branch);
    if (!commit) throw new Error(`${this.fullName} has no branch ${branch}`);
    return commit;
  }

  /** Commits as someone else would. A new branch starts from the default one. */
  commit(branch: string, files: Files, message = 'Change files') {
    const commit = this.bare.commit(this.branches.get(branch) ?? this.branches.get(this.defaultBranch), files, message);
    this.moveBranch(branch, commit);
    return commit;
  }

  moveBranch(branch: string, commit: string) {
    this.bare.git('update-ref', `refs/heads/${branch}`, commit);
    this.branches.set(branch, commit);
    this.#branchesMoved();
  }

  copyCommit(from: Repo, commit: string, ref: string) {
    if (from === this) this.bare.git('update-ref', ref, commit);
    else this.bare.git('fetch', '--no-auto-gc', from.bare.path, `+${commit}:${ref}`);
  }

  /** Takes note of what a push did. */
  recordPush() {
    const branches = this.bare.branches();
    for (const branch of new Set([...this.branches.keys(), ...branches.keys()])) {
      const [before, after] = [this.branches.get(branch), branches.get(branch)];
      if (before === after) continue;
      this.pushes.push({ branch, before, after, forced: !!before && !!after && !this.bare.isAncestor(before, after) });
    }
    this.branches = branches;
    this.#branchesMoved();
  }

  #branchesMoved() {
    for (const pull of this.state.repos.flatMap((repo) => repo.pulls)) pull.followBranch();
    this.state.changed();
  }

  #add<T extends Issue>(issue: T) {
    this.issues.push(issue);
    this.state.changed();
    return issue;
  }
}
