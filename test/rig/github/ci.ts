import type { State } from './state.ts';

type Conclusion = 'success' | 'failure' | 'neutral' | 'skipped' | 'cancelled' | 'timed_out' | 'action_required';

export interface Suite {
  id: number;
  app: string;
  /** Only in a suite of Actions. */
  workflow?: string;
  at: string;
  /** For one that ended with no job. */
  conclusion?: 'startup_failure' | 'action_required';
  /** Every attempt of every job, oldest first. */
  runs: Run[];
}

export interface Run {
  id: number;
  name: string;
  conclusion?: Conclusion;
  log?: string;
  summary?: string;
}

/** By default a job belongs to the Actions workflow "CI". With `app`, it is that app's check run and has no log. */
interface Place {
  workflow?: string;
  app?: string;
}

export const latestRuns = ({ runs }: Suite) => [...new Map(runs.map((run) => [run.name, run])).values()];

export function progressOf(suite: Suite) {
  const conclusions = latestRuns(suite).map((run) => run.conclusion);
  if (suite.conclusion) return { status: 'completed', conclusion: suite.conclusion };
  if (conclusions.length === 0) return { status: 'queued', conclusion: null };
  if (conclusions.includes(undefined)) return { status: 'in_progress', conclusion: null };
  const hasPassed = conclusions.every((conclusion) => ['success', 'neutral', 'skipped'].includes(conclusion ?? ''));
  return { status: 'completed', conclusion: hasPassed ? 'success' : 'failure' };
}

/** The checks and statuses of one commit. */
export class Ci {
  readonly suites: Suite[] = [];
  readonly statuses = new Map<string, { id: number; state: string; description: string | null; at: string }>();
  readonly #state: State;

  constructor(state: State) {
    this.#state = state;
  }

  /** A new suite with no job yet. It supersedes an earlier run of the same workflow. */
  queue({ app, workflow = 'CI', conclusion }: Place & Pick<Suite, 'conclusion'> = {}) {
    const origin = app ? { app } : { app: 'github-actions', workflow };
    const suite: Suite = { id: this.#state.nextId(), ...origin, at: this.#state.timestamp(), conclusion, runs: [] };
    this.suites.push(suite);
    return suite;
  }

  /** Starts the job, or a new attempt of one that has finished. */
  start(name = 'test', { app, workflow = 'CI' }: Place = {}) {
    const suite =
      this.suites.findLast((other) => (app ? other.app === app : other.workflow === workflow)) ??
      this.queue({ app, workflow });
    const run = suite.runs.find((other) => other.name === name && !other.conclusion) ?? {
      id: this.#state.nextId(),
      name,
    };
    if (!suite.runs.includes(run)) suite.runs.push(run);
    return run;
  }

  /** `log` is served as it is. */
  finish(name: string, conclusion: Conclusion, { log, summary, ...place }: Place & Pick<Run, 'log' | 'summary'> = {}) {
    Object.assign(this.start(name, place), { conclusion, log, summary });
  }

  pass(name = 'test', place: Place = {}) {
    this.finish(name, 'success', place);
  }

  /** `output` is what the failed step printed, and is wrapped as a runner would wrap it. */
  fail(name = 'test', output = 'Tests failed', place: Place = {}) {
    this.finish(name, 'failure', { ...place, ...(place.app ? { summary: output } : { log: runnerLog(output) }) });
  }

  status(context: string, state: 'pending' | 'success' | 'failure' | 'error', description: string | null = null) {
    this.statuses.set(context, { id: this.#state.nextId(), state, description, at: this.#state.timestamp() });
  }
}

function runnerLog(output: string) {
  const lines = [
    '##[group]Run npm test',
    '\x1b[36;1mnpm test\x1b[0m',
    '##[endgroup]',
    ...output.split('\n'),
    '##[error]Process completed with exit code 1.',
    'Post job cleanup.',
    '[command]/usr/bin/git version',
    'Cleaning up orphan processes',
  ];
  return `\uFEFF${lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`).join('')}`;
}
