// What goes into the client and comes out of it. All of it is plain data, with times in milliseconds since the epoch.

export interface Repository {
  owner: string;
  name: string;
}

export interface IssueLink {
  repository: Repository;
  number: number;
}

export interface RepositoryDetails {
  /** As GitHub spells it now, after any renaming. */
  repository: Repository;
  /** What it is a fork of. */
  parent?: Repository;
  defaultBranch: string;
  canPush: boolean;
}

export type IssueState = 'open' | 'closed' | 'merged';

export interface Issue {
  title: string;
  body: string;
  author: string;
  state: IssueState;
  url: string;
  /** The newest ones, in the order they were written. Anyone may have written them. */
  comments: { author: string; at: number; text: string }[];
  omittedComments: number;
  pullRequest?: {
    headBranch: string;
    /** Missing once the fork is deleted. */
    headRepository?: Repository;
    headCommit: string;
    baseBranch: string;
    maintainersCanPush: boolean;
  };
}

export interface NewPullRequest {
  /** The one to merge into: for a fork, its parent. */
  repository: Repository;
  /** With `commit`, a repeat also finds a pull request that has been merged at that commit in the meantime. */
  head: { owner: string; branch: string; commit?: string };
  base: string;
  title: string;
  body: string;
}

export interface OpenedPullRequest {
  number: number;
  url: string;
}

export interface PullRequest {
  state: IssueState;
  url: string;
  /** Only once it is merged. */
  mergeCommit?: string;
  isDraft: boolean;
  headCommit: string;
  baseBranch: string;
  /** `unknown` while GitHub works it out. */
  conflicts: 'yes' | 'no' | 'unknown';
  /** Why an open one cannot be merged. `blocked` is by the base's rules, such as a required review or check. */
  obstacle?: 'draft' | 'conflict' | 'behind' | 'blocked' | 'unknown';
  ci: Ci;
  /** Oldest first. */
  feedback: Feedback[];
  /** Whose feedback is left out because GitHub would not tell this token whether they have write access. */
  unverifiedAuthors: string[];
}

export interface Ci {
  /** A failure outranks what is still pending. */
  state: 'none' | 'pending' | 'passed' | 'failed';
  failed: FailedJob[];
  /** The names of what has not finished. */
  pending: string[];
}

export interface FailedJob {
  /** `actions` is a job with a log. `workflow` is a run that failed with no job to blame. */
  kind: 'actions' | 'check' | 'status' | 'workflow';
  /** Each attempt of a job has its own. */
  id: number;
  name: string;
  url?: string;
  /** One line: a status's description, or the conclusion. */
  summary: string;
}

export type Feedback = { id: string; at: number; author: string; text: string; url: string } & (
  | { kind: 'review'; verdict: 'approved' | 'changes-requested' | 'commented' }
  | { kind: 'review-comment'; path: string; line?: number }
  | { kind: 'comment' }
);
