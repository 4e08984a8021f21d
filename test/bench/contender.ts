// What the product and the floor have in common, so that each row is written once and run on both.
import { bash, type Step, text, type Utterance, write } from '../rig/model/steps.ts';
import type { World } from '../rig/world.ts';

export interface Contender {
  world: World;
  /** The step after which a member keeps its process and waits for the user's words. */
  turnToUser: Step;
  /** Gives one member a task, in which the model takes these steps and then finishes. */
  begin(steps: Step[]): Promise<Work>;
  close(): Promise<void>;
}

export interface Work {
  /** When the task was handed over, on `performance.now()`. */
  givenAt: number;
  /** When its result was handed back. */
  finished: Promise<number>;
  /** Waits until the member has turned to the user, and gives the action that writes to it. */
  listening(): Promise<() => void>;
  /** Waits until the member asks for permission, and gives the action that approves it. */
  asking(): Promise<() => void>;
}

export const PROJECT_FILES = { 'README.md': '# Shop\n' };
export const USER_WORDS = 'Go on with the first.';
export const FINAL_WORDS = 'All five files are written.';

/** Five commands and five writes, with a sentence before each. */
export const REFERENCE_TASK: Utterance[][] = [1, 2, 3, 4, 5]
  .flatMap((n) => [bash(`echo step ${n}`), write(`file-${n}.txt`, `${n}\n`)])
  .map((call) => [text('Now for the next step.'), call]);

/** A step that tells when the model was asked for it. */
export function stamped(step: Step) {
  const { promise: askedAt, resolve } = Promise.withResolvers<number>();
  const stamp = () => {
    resolve(performance.now());
    return step;
  };
  return { step: stamp, askedAt };
}

/** A call that fails is quick and short, and would flatter its side. */
export function assertCallsWorked({ world }: Contender) {
  const failed = world.model.requests.find(({ body }) => JSON.stringify(body.messages).includes('"is_error":true'));
  if (failed) throw new Error(`A tool call failed: ${failed.lastResult}`);
}
