import type { Event } from '../events.ts';
import type { JobContext } from '../ports.ts';
import type { Job } from '../subjects.ts';
// How the part that carries a worker's messages meets the part that moves its code and files.

/** Beside its data a request or an answer can carry one file of any size, named by its path on the side that has it. */
export interface Parcel {
  data: unknown;
  file?: string;
}

/** A worker's request about one of its jobs. The answer's file is the caller's to remove. */
export type AskBot = (request: Parcel, signal: AbortSignal) => Promise<Parcel>;

/** On the bot. All that it is given from a worker is outside data. */
export interface TransferServer {
  /** The request's file is removed afterwards. So is the answer's, once it is sent, if it is `isTemporary`. */
  answer(job: Job, request: Parcel): Promise<Parcel & { isTemporary?: boolean }>;
  /** The event as the bot is to store it, naming only files and commits that have arrived for this job. Throws otherwise. */
  admit(job: Job, event: Event): Promise<Event>;
}

/** On a worker: runs a job with the usual handler, after fetching what it needs and before sending what it made. */
export type RunRemoteJob = (context: JobContext, ask: AskBot) => Promise<void>;
