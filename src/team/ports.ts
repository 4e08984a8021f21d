import type { Project } from './events.ts';
import type { Submit } from './jobs.ts';
import type { Outcome } from './records/outcome.ts';
import type { Team } from './records/team.ts';
import type { Row, State, Table } from './state.ts';

export interface Clock {
  now(): number;
  /** Returns a function that cancels the call. */
  after(ms: number, callback: () => void): () => void;
}

/** The engine as its adapters see it. */
export interface Ledger {
  /** Resolves once the event is stored. Throws `Refused`, having changed nothing. */
  submit: Submit;
  /** The live records, frozen. */
  state(): State;
  /** A record, live or not. */
  find<T extends Table>(table: T, id: string): Promise<Row<T> | undefined>;
}

/** Questions about the user's repositories. Those that validate throw `Refused`. */
export interface Projects {
  names(): Promise<string[]>;
  /** Takes a name as typed, or a path. */
  resolve(typed: string): Promise<Project>;
  branches(path: string): Promise<string[]>;
  /** The branch as git spells it. */
  resolveBranch(path: string, typed: string): Promise<string>;
  /** Throws unless each is an untracked file or folder inside the project. */
  verifyCopy(path: string, copy: string[]): Promise<void>;
  suggestChecks(path: string): Promise<string[]>;
  diff(outcome: Outcome): Promise<Diff>;
  /** Registers the values in the team's `copy` files as secrets. */
  learnSecrets(team: Team): Promise<void>;
}

export interface Diff {
  /** Line counts are unset for a binary file. */
  files: { path: string; added?: number; removed?: number }[];
  patch: Buffer;
}

export interface MemberLogs {
  /** Never throws: a log is a convenience. */
  write(team: string, member: string, text: string): void;
  tail(team: string, member: string, lines: number): Promise<string[]>;
}

/** The part of pino that adapters use. */
export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (details: object, message: string) => void>;
