import type { MergeMethod } from './bare-repository.ts';
import type { Repo } from './repo.ts';

export interface IssueFields {
  title: string;
  body?: string;
  /** A login that ends in `[bot]` is a bot's. */
  by?: string;
}

export interface Remark {
  id: number;
  by: string;
  body: string;
  at: string;
}

export interface Review extends Remark {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'PENDING' | 'DISMISSED';
  comments: (Remark & { path: string; line: number })[];
}

export class Issue {
  readonly repo: Repo;
  readonly number: number;
  readonly title: string;
  readonly body: string | null;
  readonly by: string;
  readonly comments: Remark[] = [];
  state: 'open' | 'closed' = 'open';

  constructor(repo: Repo, { title, body, by = repo.state.login }: IssueFields) {
    this.repo = repo;
    this.number = repo.issues.length + 1;
    this.title = title;
    this.body = body || null;
    this.by = by;
  }

  get url() {
    return `${this.repo.url}/issues/${this.number}`;
  }

  comment(by: string, body: string) {
    this.comments.push(this.remark(by, body));
  }

  close() {
    this.state = 'closed';
    this.repo.state.changed();
  }

  protected remark(by: string, body: string): Remark {
    return { id: this.repo.state.nextId(), by, body, at: this.repo.state.timestamp() };
  }
}

export interface PullFields extends IssueFields {
  branch: string;
  /** The fork that has the branch. */
  from?: Repo;
  base?: string;
  draft?: boolean;
  maintainersCanPush?: boolean;
}

export class Pull extends Issue {
  readonly from: Repo;
  readonly branch: string;
  readonly base: string;
  readonly maintainersCanPush: boolean;
  readonly reviews: Review[] = [];
  head = '';
  draft: boolean;
  /** While this is set, GitHub has not yet worked out whether it conflicts. */
  isComputing = false;
  /** While this is set, the base's rules forbid the merge in these words. */
  blockedBy: string | undefined;
  merged: { commit: string; method: MergeMethod; at: string } | undefined;

  constructor(repo: Repo, fields: PullFields) {
    super(repo, fields);
    this.from = fields.from ?? repo;
    this.branch = fields.branch;
    this.base = fields.base ?? repo.defaultBranch;
    this.draft = fields.draft ?? false;
    this.maintainersCanPush = this.from !== repo && (fields.maintainersCanPush ?? true);
    this.followBranch();
  }

  override get url() {
    return `${this.repo.url}/pull/${this.number}`;
  }

  /** The CI of the head as it is now. */
  get ci() {
    return this.repo.ci(this.head);
  }

  get conflicts() {
    return !this.repo.bare.mergedTree(this.repo.tip(this.base), this.head);
  }

  review(
    by: string,
    state: Review['state'],
    body = '',
    comments: { path: string; line: number; body: string }[] = [],
  ): Review {
    const remarks = comments.map((comment) => ({ ...comment, ...this.remark(by, comment.body) }));
    const review = { ...this.remark(by, body), state, comments: remarks };
    this.reviews.push(review);
    return review;
  }

  merge(method: MergeMethod = 'merge') {
    const { repo } = this;
    const commit = repo.bare.merge(repo.tip(this.base), this.head, method, `${this.title} (#${this.number})`);
    this.merged = { commit, method, at: repo.state.timestamp() };
    this.state = 'closed';
    repo.moveBranch(this.base, commit);
    return commit;
  }

  /** The head of an open pull request is its branch's, and deleting the branch closes it. */
  followBranch() {
    const tip = this.from.branches.get(this.branch);
    if (this.state !== 'open' || tip === this.head) return;
    if (!tip) return this.close();
    this.head = tip;
    this.repo.copyCommit(this.from, tip, `refs/pull/${this.number}/head`);
  }
}
