// The model's part. It has no memory of its own: each step follows from what the conversation holds.
import { bash, type Model, type ModelRequest, report, type Step, text, tool } from '../rig/model/index.ts';

const MOST_TURNS = 500;
const LATENCY_MS = 100;

export const JOB = /job-\d+/;
export const NOTE = /note-\d+/g;
export const SUMMARY = /job-\d+ is finished after \d+ notes/;
export const COLOURS = ['Red', 'Blue'] as const;

/** Has every member write a file, ask a question, and add a line to `counter`, which needs an approval. */
export function scriptModel(model: Model, counter: string): void {
  model.latencyMs = LATENCY_MS;
  model.member(
    JOB,
    Array(MOST_TURNS).fill((request: ModelRequest) => nextStep(request, counter)),
  );
  model.lead(SUMMARY, [({ firstPrompt }) => text(SUMMARY.exec(firstPrompt)?.[0] ?? '')]);
}

export function jobOf({ role, firstPrompt }: ModelRequest): string | undefined {
  return role === 'member' ? JOB.exec(firstPrompt)?.[0] : undefined;
}

/** The commands quote what they print, so that a call is never taken for its result. */
function nextStep(request: ModelRequest, counter: string): Step {
  const job = jobOf(request);
  const conversation = request.text;
  const latest = (...phrases: string[]) => Math.max(...phrases.map((phrase) => conversation.lastIndexOf(phrase)));
  const count = bash(`echo ${job} >> ${counter}; sleep 0.2; echo 'line':added`, { dangerouslyDisableSandbox: true });
  const lastCount = latest(`{"command":"echo ${job} >>`);

  if (latest('file:written') < 0) return bash(`echo ${job} > ${job}.txt; sleep 0.3; echo 'file':written`);
  if (latest('<answer>') < 0) return tool('mcp__team__ask', { question: `Which colour for ${job}?`, options: COLOURS });
  if (latest('line:added') < 0) {
    const isSure = latest('line:missing') > Math.max(lastCount, latest('You were interrupted', 'was cut off'));
    return isSure ? count : bash(`grep -qx ${job} ${counter} && echo 'line':added || echo 'line':missing`);
  }
  // A task is reopened only by a note, so no two of its outcomes may read the same.
  return report('done', `${job} is finished after ${new Set(conversation.match(NOTE)).size} notes`);
}
