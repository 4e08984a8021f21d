import { EventEmitter } from 'node:events';

export const PATIENCE_MS = 50_000;

type Truthy<T> = Exclude<T, undefined | null | false | 0 | ''>;

export interface Wait {
  /** Completes the sentence "Timed out waiting for …". */
  what?: string;
  timeoutMs?: number;
}

/** Emits `change` whenever a stand-in's state moves, so that tests wait on events and never sleep. */
export class Changes extends EventEmitter<{ change: [] }> {
  readonly #describeState: () => string;

  constructor(describeState: () => string) {
    super();
    this.setMaxListeners(0);
    this.#describeState = describeState;
  }

  /** Resolves with the first truthy value of `look`, which is tried now and after every change. */
  async until<T>(look: () => T, { what = String(look), timeoutMs = PATIENCE_MS }: Wait = {}): Promise<Truthy<T>> {
    const found = await this.within(timeoutMs, look);
    if (!found) throw new Error(`Timed out waiting for ${what}\n\n${this.#describeState()}`);
    return found;
  }

  /** As `until`, but running out of time is an answer (`undefined`) rather than an error. */
  within<T>(timeoutMs: number, look: () => T): Promise<Truthy<T> | undefined> {
    let timer: NodeJS.Timeout;
    let check: () => void;
    return new Promise<Truthy<T> | undefined>((resolve, reject) => {
      check = () => {
        try {
          const found = look();
          if (found) resolve(found as Truthy<T>);
        } catch (error) {
          reject(error);
        }
      };
      timer = setTimeout(() => resolve(undefined), timeoutMs).unref();
      this.on('change', check);
      check();
    }).finally(() => {
      clearTimeout(timer);
      this.off('change', check);
    });
  }
}
