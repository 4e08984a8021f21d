import { z } from 'zod';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { Text, Time } from './schemas.ts';
import type { Ci, FailedJob, Repository } from './types.ts';

/** GitHub queues a suite for every installed app, and one whose app has nothing to check stays queued for good. */
const EMPTY_SUITE_PATIENCE_MS = 5 * 60_000;
const PASSING = new Set(['success', 'neutral', 'skipped']);

const App = z.object({ slug: z.string().optional(), name: z.string() }).nullable();
const Progress = z.object({ id: z.number(), status: z.string().nullable(), conclusion: z.string().nullable() });

const Suite = Progress.extend({ app: App, created_at: Time.nullable(), latest_check_runs_count: z.number() });
const Workflow = Progress.extend({
  name: Text,
  html_url: z.string(),
  workflow_id: z.number(),
  event: z.string(),
  check_suite_id: z.number().optional(),
});
const Run = Progress.extend({
  name: z.string(),
  html_url: z.string().nullable(),
  app: App,
  check_suite: z.object({ id: z.number() }).nullable(),
});
const Status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: Text,
  target_url: z.string().nullable(),
});

const Suites = z.object({ check_suites: z.array(Suite) }).transform((page) => page.check_suites);
const Workflows = z.object({ workflow_runs: z.array(Workflow) }).transform((page) => page.workflow_runs);
const Runs = z.object({ check_runs: z.array(Run) }).transform((page) => page.check_runs);
const Statuses = z.object({ statuses: z.array(Status) }).transform((page) => page.statuses);

type Result = { state: 'passed' } | { state: 'pending'; name: string } | { state: 'failed'; job: FailedJob };

export async function readCi(api: Api, repository: Repository, commit: string, now: number): Promise<Ci> {
  const path = `${pathOf(repository)}/commits/${commit}`;
  // Jobs are read after what holds them, so that a workflow seen as finished has none still to come.
  const suites = await api.list(`${path}/check-suites`, Suites);
  const workflows = await api.list(`${pathOf(repository)}/actions/runs`, Workflows, { head_sha: commit });
  const allRuns = await api.list(`${path}/check-runs`, Runs);
  const statuses = await api.list(`${path}/status`, Statuses);

  const runs = latest(allRuns, (run) => `${run.check_suite?.id} ${run.name}`);
  const workflowSuites = new Set(workflows.map((workflow) => workflow.check_suite_id));
  const results = [
    ...latest(workflows, (workflow) => `${workflow.workflow_id} ${workflow.event}`).flatMap((workflow) =>
      resultsOfWorkflow(workflow, runs),
    ),
    ...suites
      .filter((suite) => !workflowSuites.has(suite.id) && isAwaited(suite, now))
      .map((suite): Result => ({ state: 'pending', name: suite.app?.name ?? 'Checks' })),
    ...runs.filter((run) => !run.check_suite || !workflowSuites.has(run.check_suite.id)).map(resultOfRun),
    ...statuses.map(resultOfStatus),
  ];
  return {
    state: (['failed', 'pending', 'passed'] as const).find((state) => results.some((r) => r.state === state)) ?? 'none',
    failed: results.flatMap((result) => (result.state === 'failed' ? [result.job] : [])),
    pending: results.flatMap((result) => (result.state === 'pending' ? [result.name] : [])),
  };
}

function latest<T extends { id: number }>(attempts: T[], keyOf: (attempt: T) => string): T[] {
  const oldestFirst = attempts.toSorted((a, b) => a.id - b.id);
  return [...new Map(oldestFirst.map((attempt) => [keyOf(attempt), attempt])).values()];
}

/** A suite that has runs is judged by them. */
function isAwaited(suite: z.infer<typeof Suite>, now: number): boolean {
  if (suite.status === 'completed') return false;
  if (suite.app?.slug === 'github-actions') return true;
  return suite.latest_check_runs_count === 0 && now < (suite.created_at ?? 0) + EMPTY_SUITE_PATIENCE_MS;
}

function resultsOfWorkflow(workflow: z.infer<typeof Workflow>, runs: z.infer<typeof Run>[]): Result[] {
  const { id, name, status, conclusion, html_url: url } = workflow;
  // While it is run again, its last attempt's failures are still listed. The required action is a maintainer's leave to run.
  if (status !== 'completed' || conclusion === 'action_required') return [{ state: 'pending', name }];
  // It may pass with a failed job, if that job has `continue-on-error`.
  if (PASSING.has(conclusion ?? '')) return [{ state: 'passed' }];

  const failures = runs
    .filter((run) => run.check_suite?.id === workflow.check_suite_id)
    .map(resultOfRun)
    .filter((result) => result.state === 'failed');
  // One failure in a matrix cancels the other jobs, whose logs say nothing.
  const causes = failures.filter(({ job }) => job.summary !== 'cancelled');
  if (failures.length > 0) return causes.length > 0 ? causes : failures;
  return [{ state: 'failed', job: { kind: 'workflow', id, name, url, summary: conclusion ?? 'failure' } }];
}

function resultOfRun({ id, name, status, conclusion, html_url, app }: z.infer<typeof Run>): Result {
  if (status !== 'completed' || conclusion === null) return { state: 'pending', name };
  if (PASSING.has(conclusion)) return { state: 'passed' };
  const kind = app?.slug === 'github-actions' ? 'actions' : 'check';
  return { state: 'failed', job: { kind, id, name, url: html_url ?? undefined, summary: conclusion } };
}

function resultOfStatus({ id, context: name, state, description, target_url }: z.infer<typeof Status>): Result {
  if (state === 'pending') return { state, name };
  if (state === 'success') return { state: 'passed' };
  return {
    state: 'failed',
    job: { kind: 'status', id, name, url: target_url ?? undefined, summary: description || state },
  };
}
