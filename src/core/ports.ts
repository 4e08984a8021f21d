import type { Event, Receipt } from './events.ts';
import type { Flag } from './outcomes/flags.ts';
import type { Outcome } from './outcomes/record.ts';
import type { Row, State, Table } from './state.ts';
import type { Job } from './subjects.ts';
import type { Project, Team } from './teams/record.ts';
import type { Language, PullRequestPlace, Variable } from './values.ts';

/** The engine as its adapters see it. */
export interface EngineClient {
  /** Resolves once the event is stored. Throws `UserError`, having changed nothing. */
  submit: Submit;
  /** The live records, frozen. */
  state(): State;
  /** Resolves once the live records are as `isSo` wants them. */
  until(isSo: (state: State) => boolean): Promise<void>;
  /** A record, live or not. */
  find<T extends Table>(table: T, id: string): Promise<Row<T> | undefined>;
}

/** Questions about the user's repositories. Those that validate throw `UserError`. */
export interface Projects {
  names(): Promise<string[]>;
  /** Takes a name as typed, or a path. */
  resolve(typed: string): Promise<Project>;
  branches(path: string): Promise<string[]>;
  /** The branch as git spells it. */
  resolveBranch(path: string, typed: string): Promise<string>;
  /** Throws unless each is an untracked file or folder inside the project. */
  verifyCopy(path: string, copy: string[]): Promise<void>;
  /** The real path of a folder, or of another project, that may be opened for reading. */
  resolveFolder(typed: string): Promise<string>;
  /** Throws unless each has a value, and none is a secret of the bot's. */
  verifyVariables(variables: Variable[]): void;
  /** Saves the checkout's uncommitted changes as a commit, and touches neither its files nor its index. */
  snapshot(team: Team): Promise<string>;
  hasUncommitted(team: Team): Promise<boolean>;
  /** The ids of those whose work has reached its base by some other way than their own **Merge**. */
  mergedAmong(outcomes: Outcome[]): Promise<string[]>;
  suggestChecks(path: string): Promise<string[]>;
  diff(outcome: Outcome, scope: DiffScope): Promise<Diff>;
  /** Registers the values in the team's `copy` files, and of its `env` names, as secrets. */
  learnSecrets(team: Team): Promise<void>;
}

/** `latest`: only what the member has changed since the result that this one follows up. */
export type DiffScope = 'whole' | 'latest';

/** An outcome's change, read a file at a time. Secrets are masked in all of it. */
export interface Diff {
  /** In the order in which to read them, which is that of `group`. */
  files: DiffFile[];
  read(index: number): Promise<DiffContent>;
  /** Of the whole change, whatever the scope. */
  patch(): Promise<Patch>;
}

export interface DiffFile {
  path: string;
  renamedFrom?: string;
  group: 'flagged' | 'source' | 'test' | 'lock' | 'generated';
  flags: Flag['kind'][];
  /** Git's object and mode, where the file exists. */
  before?: { id: string; mode: string };
  after?: { id: string; mode: string };
}

export type DiffContent =
  | { kind: 'text'; hunks: DiffLine[][] }
  | { kind: 'same' | 'submodule' }
  /** `bytes` has the size of each version that exists. */
  | { kind: 'binary' | 'large'; bytes: number[] };

export interface DiffLine {
  /** As in a patch, where a backslash says that the line before has no newline. */
  sign: '+' | '-' | ' ' | '\\';
  /** Its place in the new version, or in the old one if it was removed. */
  number: number;
  text: string;
}

export interface Patch {
  data: Buffer;
  /** It is too long to send, and this is its start. */
  isCut: boolean;
}

/** Clones that a model looks at and that are then thrown away. Each is in the folders of the job with its id. */
export interface Clones {
  ofBase(team: Team, id: string): Promise<void>;
  /** Set up as for a check, where that is allowed. */
  forReview(job: JobOf<'review'>, signal: AbortSignal): Promise<ReviewMaterial>;
  remove(id: string): Promise<void>;
}

export interface ReviewMaterial {
  /** The commit, or the tree, that `patch` starts from. */
  start: string;
  patch: string;
  isCut: boolean;
  /** The patch is only what has changed since the earlier review. */
  isSecondLook: boolean;
  setup?: { command: string; hasFailed: boolean };
}

/** A project's git remotes, used as its owner. */
export interface Remotes {
  /** The one that git would push to comes first. */
  list(project: string, base: string): Promise<Remote[]>;
  /**
   * Never by force: it is refused with `branch-moved` if the branch has commits that the work lacks. `repository`, as
   * `owner/name`, is another one on the remote's host.
   */
  push(outcome: Outcome, to: { remote: string; repository?: string; branch: string }): Promise<void>;
  /** Learns that `mergeCommit` holds the work of a pull request, and fetches the base. */
  noteMerged(
    team: Team,
    place: PullRequestPlace,
    merge: { head: string; mergeCommit: string },
    submit: Submit,
  ): Promise<void>;
  /** The first line of each of its commits, oldest first. */
  titlesOf(outcome: Outcome): Promise<string[]>;
}

export interface Remote {
  name: string;
  url: string;
  /** The branch there that the base tracks, if it tracks this remote. */
  tracks?: string;
  /** The owner has told `gh` that pull requests go here. */
  isChosenBase: boolean;
}

export interface MemberLogs {
  /** Never throws: a log is a convenience. */
  write(team: string, member: string, text: string): void;
  tail(team: string, member: string, lines: number): Promise<string[]>;
}

/** Words an error for the user, with secrets masked. */
export type DescribeError = (error: unknown, language: Language) => string;

export type JobOf<Kind extends Job['kind']> = Job & { kind: Kind };

export type Submit = (event: Event) => Promise<Receipt>;

export interface JobContext<J extends Job = Job> {
  /** Resolves once the event is stored. If the disk is full, it keeps trying. */
  submit: Submit;
  /** Aborts when the state stops calling for the job. Submitting the job's result usually does that. */
  signal: AbortSignal;
  /** The job as the newest state describes it. */
  current(): J;
  onChange(listener: (job: J) => void): void;
}

export type Handlers<Kind extends Job['kind'] = Exclude<Job['kind'], 'timer'>> = {
  [K in Kind]: (job: JobOf<K>, context: JobContext<JobOf<K>>) => Promise<void>;
};
