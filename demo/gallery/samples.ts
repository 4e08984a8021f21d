// The cards that the story does not bring about, filled with what a real team might have to say.
import type { Topic } from '../../src/core/decisions/record.ts';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import type { Milestone, View } from '../../src/core/posts/record.ts';
import { timingOf } from '../../src/core/schedules/times.ts';
import { entryOf, outcomeOf, permission } from '../../test/discord/samples.ts';
import type { Lines } from '../story/lines.ts';

const FAILURE = '✖ counts every unit\n  AssertionError: 5 == 15\nℹ pass 1\nℹ fail 1';
const PUSH = { kind: 'command', command: 'ssh gpu1 ./deploy.sh --staging', sandboxed: false } as const;

const SNAPSHOT = '9f3c1a7e52b04d6688aa';

export function sampleViews(lines: Lines, threadId: string): View[] {
  const { cart, shipping, readme } = lines;
  const by = { id: '1', name: lines.user };
  const [member = '', second = '', third = ''] = lines.members.split(/[,，] ?/).map((entry) => entry.split(/[:：]/)[0]);
  const task = { id: 't1', number: 1, title: cart.task, member, threadId };
  const reports = [cart, shipping].map(({ task: title, report }, index) => {
    return { number: index + 1, title, member, summary: report };
  });
  const planned = [cart, shipping, readme].map(({ task: title, report }, index) => {
    return { key: title, title, brief: report, member, after: index === 2 ? [cart.task, shipping.task] : [] };
  });
  const deploy = permission(PUSH, { kind: 'prefix', words: ['ssh', 'gpu1'], sandboxed: false });
  const edit = JSON.stringify({ file_path: '/etc/shop.conf', old_string: 'rate=5', new_string: 'rate=4.9' });
  const aboutTask: Topic[] = [
    deploy,
    permission({ kind: 'host', host: 'api.example.com' }, { kind: 'host', host: 'api.example.com' }),
    permission({ kind: 'fetch', host: 'example.com', url: 'https://example.com/rates' }),
    permission({ kind: 'write', tool: 'Edit', path: '/etc/shop.conf', input: edit }, { kind: 'write', path: '/etc' }),
    permission(
      { kind: 'tool', tool: 'mcp__db__query', input: '{"sql":"select 1"}' },
      { kind: 'tool', tool: 'mcp__db__query' },
    ),
    {
      kind: 'permission',
      purpose: 'check',
      action: { ...PUSH, command: 'node --test' },
      scope: { kind: 'command', command: 'node --test', sandboxed: false },
    },
    { kind: 'question', question: shipping.question, options: [...shipping.options] },
    { kind: 'plan-first', plan: planned.map(({ title }, index) => `${index + 1}. ${title}`).join('\n') },
    { kind: 'blocked', cause: 'blocked', detail: cart.progress },
    { kind: 'blocked', cause: 'check', detail: FAILURE },
    { kind: 'blocked', cause: 'predecessor', detail: '#2' },
  ];
  const failure = { cause: 'failed', output: FAILURE } as const;
  const pull = { pullRequest: 'u1', title: cart.task, number: 7, url: 'https://github.com/sam/shop/pull/7' };
  const green = { kind: 'pr-green', ...pull, head: '3f2a9c1', base: 'main', hasCi: true } as const;
  const onto = { ...pull, remote: 'origin', repository: 'sam/shop', headRepository: 'sam/shop', headBranch: 'cart' };
  const aboutTeam: Topic[] = [
    { kind: 'base-check', base: 'main', check: 'node --test', failure, offersOutside: true },
    { kind: 'budget', spentUsd: 25.1, raiseUsd: 25 },
    { kind: 'budget', spentUsd: 25.1, raiseUsd: 25, day: '2030-01-15' },
    { kind: 'model-limit', family: 'opus', until: Date.now() + 172_800_000, fallback: 'sonnet' },
    { kind: 'machine', machine: 'gpu', cause: 'lost' },
    { kind: 'machine', machine: 'gpu', cause: 'model', detail: '401 invalid x-api-key' },
    { kind: 'machine', machine: 'gpu', cause: 'setup', detail: '$ make\nmake: not found' },
    { kind: 'force', members: [member, second] },
    { kind: 'plan', plan: 'n1', goal: lines.goal, tasks: planned },
    { kind: 'plan-failed', plan: 'n1', goal: lines.goal, detail: 'Timed out' },
    { kind: 'proposal', text: cart.progress, proposals: [{ do: 'assign', text: cart.task, member }], files: [] },
    { kind: 'model', cause: 'credentials', detail: '401 invalid x-api-key' },
    { ...green, isOwnHead: true, unverified: [] },
    { ...green, isOwnHead: false, unverified: ['dave'], refusal: 'At least 1 approving review is required.' },
    { kind: 'pr-stuck', ...pull, cause: 'ci', detail: `test:\n${FAILURE}` },
    { kind: 'pr-stuck', ...pull, cause: 'review', detail: `dave: ${shipping.finding}`, report: cart.report },
    { kind: 'pr-stuck', ...pull, cause: 'conflict', detail: 'main' },
    { kind: 'pr-stuck', ...pull, cause: 'unreadable', detail: 'Bad credentials' },
    { kind: 'schedule', schedule: 's1', text: readme.task, when: '', timing: timingOf('0 9 * * 1-5', Date.now()) },
  ];
  const setupFailure = { cause: 'setup', output: 'npm error Unknown command: "cii"' } as const;
  const setupFails: Topic = {
    kind: 'base-check',
    base: 'main',
    check: '',
    setup: 'npm cii',
    failure: setupFailure,
    offersOutside: true,
    holdsTasks: true,
  };
  const waiting = [
    entryOf({ kind: 'question', tasks: [2], subject: shipping.question }),
    entryOf({ kind: 'result', tasks: [1], subject: cart.task }),
  ];
  const news = [entryOf({ kind: 'notice', tasks: [], subject: readme.summary })];
  const obstacle = { kind: 'uncommitted' as const, files: ['src/cart.js'] };
  const { work } = outcomeOf();
  const plan = { kind: 'plan', title: lines.goal, summary: lines.wrapUp, reports } as const;
  const outcomes: Partial<Outcome>[] = [
    { verdict: { commit: 'b', failure }, baseVerdict: { commit: 'a' } },
    {
      flags: [
        { kind: 'tests-skipped', items: ['test/cart.test.js'], count: 1 },
        { kind: 'dependencies', items: ['dinero.js'], count: 1 },
      ],
      leftovers: [{ kind: 'secret', name: '.env' }],
    },
    { review: { by: third, start: 'a', commit: 'b', verdict: 'changes', findings: [shipping.finding] } },
    { review: { by: third, start: 'a', commit: 'b', verdict: 'failed', findings: ['529 (overloaded)'] } },
    {
      merge: { status: 'merged', by, check: 'passed', landed: { before: 'a', after: 'b' } },
      undo: { status: 'refused', obstacle: { kind: 'conflict', files: ['src/cart.js'] } },
    },
    { summary: undefined, artifacts: [{ url: 'https://example.com/run/1' }] },
    { merge: { status: 'refused', obstacle }, pullRequest: { status: 'opened', url: 'https://example.com/pull/7' } },
    { merge: { status: 'returned', cause: 'conflict' } },
    { pullRequest: { status: 'followed', url: pull.url, now: 'waiting' } },
    { work: work && { ...work, onto }, flags: [{ kind: 'tests-skipped', items: ['test/cart.test.js'], count: 1 }] },
    { work: work && { ...work, onto }, pullRequest: { status: 'added', url: pull.url } },
    { wip: [SNAPSHOT], flags: [{ kind: 'drops-uncommitted', items: ['src/cart.js'], count: 1 }] },
    {
      wip: [SNAPSHOT],
      merge: { status: 'merged', by, check: 'passed' },
      undo: { status: 'undone', by, check: 'passed' },
    },
    { work: work && { ...work, tasks: [1, 2], discarded: [2] } },
    { withdrawn: 'discarded' },
    {
      ...plan,
      reports: reports
        .map((report) => ({ ...report, overruled: { by: third, findings: [shipping.finding] } }))
        .slice(1),
    },
    { work: undefined, verdict: undefined },
    { ...plan, work: work && { ...work, tasks: [1, 2, 3] } },
    // With no project, a plan's work is merged without a tap.
    { ...plan, work: work && { ...work, project: undefined }, merge: { status: 'merged', by, check: 'passed' } },
    {
      ...plan,
      work: work && { ...work, project: undefined },
      merge: { status: 'refused', obstacle: { kind: 'check-denied' } },
    },
  ];
  const milestones: Milestone[] = [
    { kind: 'check-failed', command: 'node --test' },
    { kind: 'resumed', after: 'restart' },
    { kind: 'merge-returned', into: 'main', cause: 'conflict' },
    { kind: 'lead-answered', question: shipping.question, answer: shipping.options[0] },
    { kind: 'findings', from: third, findings: [shipping.finding] },
    { kind: 'pr-fix', causes: ['ci', 'review'] },
    { kind: 'pr-behind' },
    { kind: 'moved', from: 'gpu' },
    { kind: 'left-on', machine: 'gpu' },
    { kind: 'digest', text: cart.progress },
    { kind: 'work-saved', branch: 'team/web/1' },
  ];
  const running = { step: 'Bash: node --test', progress: cart.progress, startedAt: Date.now() - 240_000, usd: 0.12 };
  const finished = {
    title: cart.task,
    summary: cart.summary,
    reports: reports.slice(0, 1),
    work: work && { ...work, tasks: [1] },
  };

  return [
    { kind: 'welcome' },
    {
      kind: 'board',
      base: 'main',
      permissions: 'guarded',
      state: 'paused',
      members: [
        { name: member, task: { ...task, state: 'working' } },
        { name: second, task: { ...task, number: 2, title: shipping.task, state: 'asking' } },
        { name: third },
      ],
      counts: { queued: 1, blocked: 1, done: 4 },
      spentUsd: 1.2,
      budgetUsd: 25,
      warnings: ['no-sandbox'],
    },
    { kind: 'task', task, state: 'queued', after: [2, 3], stuck: [{ number: 2, state: 'failing' }], jobs: [], usd: 0 },
    { kind: 'task', task, state: 'working', after: [], stuck: [], jobs: ['npm run dev'], ...running },
    ...milestones.map((milestone): View => ({ kind: 'milestone', task, milestone })),
    ...aboutTask.map((topic): View => ({ kind: 'decision', topic, task })),
    { kind: 'decision', topic: deploy, task, resolution: { choice: 'always', by } },
    ...aboutTeam.map((topic): View => ({ kind: 'decision', topic })),
    { kind: 'decision', topic: setupFails, shared: [1, 2, 3] },
    { kind: 'summary', cause: 'morning', covers: waiting.map(({ id }) => id), entries: waiting, news },
    ...outcomes.map((fields): View => ({ kind: 'outcome', outcome: outcomeOf({ ...finished, ...fields }), task })),
    { kind: 'details', reports },
    { kind: 'merge-refused', title: cart.task, obstacle, cardId: threadId },
    { kind: 'cut-off', task, action: PUSH },
    { kind: 'clone-kept', task, detail: 'fatal: No space left on device' },
    {
      kind: 'work-kept',
      task,
      kept: {
        branches: ['team/web/1-kept-3f2a9c1'],
        folder: '~/.teamlead/kept/web-1',
        names: ['results.csv'],
        count: 1,
        files: [],
      },
    },
    { kind: 'upstream', base: 'main', problem: { kind: 'diverged', detail: 'origin/main' } },
    { kind: 'upstream', base: 'main', problem: { kind: 'unreachable', detail: 'git fetch failed: it took too long' } },
    { kind: 'model-trouble', cause: 'limit', retryAt: Date.now() + 1_800_000 },
    { kind: 'lead', text: lines.wrapUp, remembered: [shipping.summary] },
    { kind: 'script', text: readme.summary, files: [] },
    { kind: 'closed', doneCount: 4, usd: 1.2, lastWords: reports.slice(1), inWait: [], branches: ['team/web/2'] },
  ];
}
