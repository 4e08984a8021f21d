import type { GitSettings } from './git-settings.ts';

/** What a mirror on a worker has to leave to the repository that it stands in for: its settings, keys and branches. */
export interface Owner {
  settings: GitSettings;
  /** For a task that is being prepared: the branch reserved for a new clone, and the count of uncommitted files. */
  branch?: string | undefined;
  leftOut?: number | undefined;
  filtersOf(paths: string[]): Promise<Map<string, string>>;
  storeFiltered(path: string, file: string): Promise<string | undefined>;
  signNewCommits(tip: string): Promise<Map<string, string>>;
  saveBranch(branch: string, commit: string): Promise<void>;
  fetchSubmodule(path: string, commit: string): Promise<void>;
}

/** By the path of each mirror that a job is using. */
export const owners = new Map<string, Owner>();
