import type { Topic } from '../../src/core/decisions/record.ts';
import type { Entry } from '../../src/core/inbox/record.ts';
import { entry } from '../../src/core/inbox/record.ts';
import { flag } from '../../src/core/outcomes/flags.ts';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import type { Milestone, Post, View } from '../../src/core/posts/record.ts';
import { fixCause, followStatus } from '../../src/core/pull-requests/record.ts';
import { review } from '../../src/core/reviews/record.ts';
import { leftover } from '../../src/core/tasks/result.ts';
import type { Action, Scope } from '../../src/core/values.ts';
import { cardOf } from '../../src/discord/cards/post.ts';
import { type ComposeOptions, compose, type Message } from '../../src/discord/outbound/compose.ts';
import { createSecrets } from '../../src/system/secrets.ts';

export const ASKER = '100000000000000001';
export const SECRET = 'hunter2_*is*_a-secret';

const secrets = createSecrets();
secrets.add(SECRET);
export const { mask } = secrets;

const by = { id: ASKER, name: 'Sam' };
export const task = { id: 't1-3', number: 3, title: 'Fix the login', member: 'felix', threadId: '300' };

function postOf(view: View, fields: Partial<Post> = {}): Post {
  const progress = { sequence: 1, revision: 1, shown: 0, shownAt: 0, dueAt: 0, active: false };
  const place = { team: { id: 't1', name: 'web' }, guildId: '100', channelId: '200' };
  return { id: 'p1', ...progress, ...place, language: 'en', userId: ASKER, notifies: true, view, ...fields };
}

export function show(view: View, options: Partial<ComposeOptions> = {}): Promise<Message> {
  const { language = 'en' } = options;
  return compose(cardOf(postOf(view, { language })), { language, mask, mention: ASKER, ...options });
}

export function labelsOf({ components }: Message): (string | undefined)[] {
  return components.flatMap((row) => row.components).map((item) => ('label' in item ? item.label : undefined));
}

export function permission(action: Action, scope: Scope = { kind: 'host', host: 'example.com' }): Topic {
  return { kind: 'permission', action, scope, purpose: 'member' };
}

export function entryOf(fields: Partial<Entry>): Entry {
  return {
    id: 'o1',
    kind: 'result',
    team: { id: 't1', name: 'web' },
    channelId: '200',
    userId: ASKER,
    tasks: [3],
    ...fields,
  };
}

export function outcomeOf(fields: Partial<Outcome> = {}): Outcome {
  const changes = { start: 'a', commit: 'b', files: 2, added: 10, removed: 3, hasRemote: true };
  return {
    id: 'o1',
    kind: 'task',
    team: 't1',
    task: task.id,
    title: task.title,
    askedBy: by,
    count: 1,
    reports: [{ ...task, summary: 'Sessions now survive a refresh.' }],
    cancelled: [],
    summarised: true,
    verdict: { commit: 'b', check: 'npm test' },
    flags: [],
    leftovers: [],
    usd: 0.42,
    artifacts: [],
    work: { ...changes, project: '/projects/web', base: 'main', branch: 'team/web/3', tasks: [3] },
    ...fields,
  };
}

/** Every kind of view, with `text` wherever a user or a model chooses the words. */
export function everyView(text: string): View[] {
  const label = { ...task, title: text };
  const reports = [1, 2].map((number) => ({ number, title: text, member: 'felix', summary: text }));
  const command = { kind: 'command', command: text, sandboxed: false } as const;
  const planned = Array.from({ length: 12 }, (_, key) => ({ key: `${key}`, title: text, brief: text, after: ['0'] }));
  const failure = { cause: 'timeout', output: text } as const;
  const pull = { pullRequest: 'u1', title: text, number: 7, url: 'https://github.com/sam/web/pull/7' };
  const green = { kind: 'pr-green', ...pull, head: 'b', base: text, hasCi: true } as const;
  const timing = { cron: '0 9 * * 1-5', timeZone: 'Asia/Shanghai', times: [0, 1, 2] };
  const subjects: Topic[] = [
    permission(command, { kind: 'prefix', words: [text], sandboxed: false }),
    permission({ kind: 'fetch', host: text, url: text }, { kind: 'host', host: text }),
    permission({ kind: 'write', tool: 'Write', path: text, input: text }, { kind: 'write', path: text }),
    permission({ kind: 'tool', tool: text, input: text }, { kind: 'tool', tool: text }),
    { kind: 'question', question: text, options: [text, text, text, text, text] },
    { kind: 'plan-first', plan: text },
    { kind: 'blocked', cause: 'failed', detail: text },
    { kind: 'blocked', cause: 'check', detail: text },
    { kind: 'budget', spentUsd: 25.1, raiseUsd: 25 },
    { kind: 'base-check', base: text, check: text, setup: text, failure, offersOutside: true },
    { kind: 'force', members: ['felix'] },
    { kind: 'plan', plan: 'n1', goal: text, tasks: planned },
    { kind: 'plan-failed', plan: 'n1', goal: text, detail: text },
    { kind: 'proposal', text, proposals: [{ do: 'assign', text }, { do: 'pause' }], files: [] },
    { kind: 'model', cause: 'credit', detail: text },
    { kind: 'machine', machine: text, cause: 'lost' },
    { kind: 'machine', machine: text, cause: 'model', detail: text },
    { kind: 'model-limit', family: text, until: 0, fallback: text },
    { kind: 'spend-unknown', detail: text },
    { kind: 'budget', spentUsd: 25.1, raiseUsd: 25, day: '2030-01-15' },
    { ...green, isOwnHead: true, unverified: [] },
    { ...green, isOwnHead: false, unverified: [text], refusal: text },
    ...[...fixCause.options, 'unreadable' as const].map(
      (cause): Topic => ({ kind: 'pr-stuck', ...pull, cause, detail: text, report: text }),
    ),
    { kind: 'schedule', schedule: 's1', text, when: text, timing },
    { kind: 'schedule', schedule: 's1', text, when: text, detail: text },
  ];
  const milestones: Milestone[] = [
    { kind: 'check-failed', command: text },
    { kind: 'resumed', after: 'crash' },
    { kind: 'merge-returned', into: text, cause: 'conflict', files: [text] },
    { kind: 'lead-answered', question: text, answer: text },
    { kind: 'moved', from: text },
    { kind: 'findings', from: 'chris', findings: [text, text] },
    { kind: 'pr-fix', causes: fixCause.options },
    { kind: 'pr-behind' },
    { kind: 'digest', text },
    { kind: 'work-saved', branch: text },
  ];
  const obstacle = { kind: 'error', detail: text } as const;
  const outcomes = [
    outcomeOf({ title: text, summary: text, artifacts: [{ url: text }] }),
    outcomeOf({
      verdict: { commit: 'b', failure },
      baseVerdict: { commit: 'a', failure },
      flags: flag.shape.kind.options.map((kind) => ({ kind, items: [text, text, text, text], count: 9 })),
      leftovers: leftover.shape.kind.options.map((kind) => ({ kind, name: text })),
      unsigned: text,
      summary: text,
      title: text,
      reports,
    }),
    ...review.shape.verdict.options.map((verdict) =>
      outcomeOf({
        review: { by: 'chris', start: 'a', commit: 'b', verdict, findings: [text] },
        title: text,
        summary: text,
      }),
    ),
    outcomeOf({
      title: text,
      summary: text,
      merge: { status: 'merged', by, check: 'passed' },
      undo: { status: 'refused', obstacle: { kind: 'conflict', files: [text] } },
    }),
    ...followStatus.options.map((now) =>
      outcomeOf({ title: text, summary: text, pullRequest: { status: 'followed', url: pull.url, now } }),
    ),
    outcomeOf({ kind: 'plan', reports, merge: { status: 'refused', obstacle } }),
    outcomeOf({ kind: 'batch', reports, work: undefined, pullRequest: { status: 'failed', detail: text } }),
  ];
  const entries = entry.shape.kind.options
    .flatMap(({ options }) => options)
    .map((kind) => entryOf({ kind, subject: text }));
  const resolution = { choice: 'reply', by: { id: ASKER, name: text }, text } as const;
  return [
    {
      kind: 'board',
      description: text,
      project: text,
      base: text,
      check: text,
      setup: { command: text, isUsual: true },
      baseCheck: { status: 'failed', commit: 'a' },
      permissions: 'guarded',
      state: 'paused',
      members: [
        { name: 'felix', task: { ...label, state: 'working' } },
        { name: 'chris', role: text },
      ],
      counts: { queued: 1, blocked: 1, done: 4 },
      spentUsd: 1.2,
      budgetUsd: 25,
      warnings: ['no-sandbox'],
    },
    { kind: 'opener', task: label },
    {
      kind: 'task',
      task: label,
      state: 'working',
      jobs: [text],
      after: [2],
      stuck: [{ number: 2, state: 'failing' }],
      step: text,
      progress: text,
      startedAt: 0,
      usd: 0.1,
    },
    ...milestones.map((milestone): View => ({ kind: 'milestone', task: label, milestone })),
    ...subjects.flatMap((topic): View[] => [
      { kind: 'decision', topic, task: { ...label, threadId: undefined } },
      { kind: 'decision', topic, task: label, resolution },
      { kind: 'decision', topic, task: label, shared: [3, 4] },
    ]),
    ...outcomes.map((outcome): View => ({ kind: 'outcome', outcome, task: label })),
    { kind: 'details', reports, failure },
    { kind: 'work-kept', task: label, kept: { branches: [text], folder: text, names: [text], count: 2, files: [] } },
    { kind: 'details', reports: reports.slice(1) },
    { kind: 'merge-refused', title: text, obstacle, cardId: '400' },
    { kind: 'cut-off', task: label, action: command },
    { kind: 'clone-kept', task: label, detail: text },
    { kind: 'model-trouble', cause: 'limit', retryAt: 0 },
    { kind: 'lead', text, remembered: [text] },
    { kind: 'script', text, files: [] },
    { kind: 'upstream', base: text, problem: { kind: 'diverged', detail: text } },
    { kind: 'upstream', base: text, problem: { kind: 'unreachable', detail: text } },
    { kind: 'upstream', base: text, problem: { kind: 'unreachable', detail: text }, isOver: true },
    { kind: 'welcome' },
    ...Array.from({ length: Math.ceil(entries.length / 8) }, (_, page): View => {
      const listed = entries.slice(page * 8, page * 8 + 8);
      return { kind: 'summary', cause: 'morning', covers: entries.map(({ id }) => id), entries: listed, news: listed };
    }),
    {
      kind: 'closed',
      doneCount: 1,
      usd: 1,
      lastWords: reports,
      inWait: [3],
      branches: [text],
      repository: text,
      unmerged: [{ title: text, branch: text }],
      unfinished: [label],
    },
  ];
}
