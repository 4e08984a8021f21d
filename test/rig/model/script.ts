import { type Match, matches } from '../match.ts';
import type { ModelRequest } from './requests.ts';
import type { Failure, Step } from './steps.ts';

const isFailure = (step: Step): step is Failure => 'type' in step && step.type === 'error';

/**
 * The responses for one kind of conversation. The place in it comes from the request, not from a counter, so a
 * conversation that is retried, resumed or started again gets the step that fits what it remembers.
 */
export class Script {
  readonly #role: ModelRequest['role'];
  readonly #match: Match;
  readonly #steps: Step[];
  readonly #failuresMet = new Set<string>();

  constructor(role: ModelRequest['role'], match: Match, steps: Step[]) {
    this.#role = role;
    this.#match = match;
    this.#steps = steps;
  }

  covers({ role, firstPrompt }: ModelRequest) {
    return role === this.#role && matches(firstPrompt, this.#match);
  }

  /** An error leaves no turn behind, so it strikes each conversation once, or for good if it ends the script. */
  stepFor({ turn, session }: ModelRequest) {
    let turnsBefore = 0;
    for (const [index, step] of this.#steps.entries()) {
      if (!isFailure(step)) {
        if (turnsBefore++ === turn) return step;
      } else if (turnsBefore === turn && !this.#failuresMet.has(`${session} ${index}`)) {
        if (index < this.#steps.length - 1) this.#failuresMet.add(`${session} ${index}`);
        return step;
      }
    }
    return undefined;
  }
}
