import { checkStatusOf } from '../../core/checks/record.ts';
import { isPushable, isWaiting, mergeOffered, type Outcome } from '../../core/outcomes/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import { dollars, phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { type Block, bold, type Card, code, dotted, line, type Maybe, quote, short, small } from './card.ts';
import {
  artifactParts,
  type Button,
  button,
  cardLink,
  names,
  origin,
  outputEnd,
  ROOM,
  speakerOf,
  waitersLine,
} from './parts.ts';

const SUMMARY_ROOM = { characters: 600, lines: 3 };
const QUOTED_REPORTS = 3;

export function outcomeCard(post: Post, view: ViewOf<'outcome'>, t: Wording): Card {
  const { outcome, task, waiters } = view;
  const { kind, title, verdict, unsigned, endedJobs = [], stuck = [], count } = outcome;
  const words = t.outcomes;
  const artifacts = artifactParts(outcome.artifacts);
  const number = task?.number ?? outcome.reports[0]?.number ?? 0;
  const heading = {
    task: verdict?.failure ? words.taskFails(number) : words.taskDone(number),
    plan: verdict?.failure ? words.planFails : words.planDone,
    batch: stuck.length > 0 ? words.partWrapUp(count, count + stuck.length) : words.wrapUp(count),
  }[kind];
  const icon = verdict?.failure ? '❌' : kind === 'batch' ? '🏁' : '✅';
  return {
    blocks: [
      line(`${icon} `, ...dotted(bold(heading), kind !== 'batch' && short(title, 40))),
      // Ahead of the summary, because a phone's notification shows only the first lines.
      ...failureOf(outcome, t),
      ...outcome.flags.map((flag) => line(`⚠️ ${words.flags[flag.kind]}`, ...names(flag.items, flag.count))),
      stuck.length > 0 && line(`⛔ ${words.stuck(stuck)}`),
      ...leftoversOf(outcome, t),
      ...summaryOf(outcome, t),
      kind !== 'batch' && factsOf(outcome, t),
      endedJobs.length > 0 && small(words.endedJobs, ...names(endedJobs)),
      unsigned && small(short(words.unsigned(unsigned), 200)),
      waitersLine(waiters, t),
      mergeStatusOf(outcome, t),
      pullRequestOf(outcome, t),
      ...artifacts.blocks,
    ],
    footer: dotted(origin(post, kind === 'task' ? task : undefined), kind === 'batch' && dollars(outcome.usd)),
    buttons: kind === 'batch' ? [] : buttonsOf(view, t),
    files: artifacts.files,
  };
}

function failureOf({ verdict, baseVerdict }: Outcome, { outcomes: words }: Wording): Maybe<Block>[] {
  if (!verdict?.failure) return [];
  const onBase = baseVerdict && (baseVerdict.failure ? words.baseFails : words.basePasses);
  const { cause } = verdict.failure;
  const notes = [cause !== 'failed' && words.causes[cause], onBase].filter(Boolean).join(' ');
  return [outputEnd(verdict.failure), notes && line(notes)];
}

function leftoversOf({ leftovers }: Outcome, t: Wording): Block[] {
  const groups = Map.groupBy(leftovers, ({ kind }) => t.outcomes.leftovers[kind]);
  return [...groups].map(([label, group]) => line(`📦 ${label}`, ...names(group.map(({ name }) => name))));
}

export function mergeRefusedCard(post: Post, view: ViewOf<'merge-refused'>, t: Wording): Card {
  const footer = dotted(cardLink(post, view.cardId, t), post.team?.name);
  if (view.isOver) return { blocks: [small(...dotted(t.outcomes.refusalOver, short(view.title, 30)))], footer };
  return {
    blocks: [
      line('⚠️ ', ...dotted(bold(t.outcomes.notMerged), short(view.title, 30))),
      line(phrase(t.outcomes.obstacles, 'kind', view.obstacle)),
    ],
    footer,
  };
}

/** If the lead wrote no summary, quotes the members' latest reports. The Details button shows them in full. */
function summaryOf({ summary, reports }: Outcome, t: Wording): Block[] {
  if (summary) return [quote(summary, { room: SUMMARY_ROOM, fileName: 'summary.md' })];
  const room = reports.length === 1 ? ROOM.glance : { characters: 140, lines: 1 };
  return reports
    .slice(-QUOTED_REPORTS)
    .map((report) => quote(report.summary, { speaker: speakerOf(report.member, t), room }));
}

function factsOf({ verdict, recheck, work, cancelled, usd }: Outcome, t: Wording): Block {
  const words = t.outcomes;
  const changed = work ? `${words.filesChanged(work.files)} (+${work.added} −${work.removed})` : words.noChanges;
  return small(
    ...dotted(
      recheck ? words.checkChanged : !verdict?.failure && words.checks[checkStatusOf(verdict)],
      changed,
      cancelled.length > 0 && words.cancelled(cancelled),
      dollars(usd),
    ),
  );
}

function mergeStatusOf(outcome: Outcome, t: Wording): Maybe<Block> {
  const { work, merge, verdict, withdrawn } = outcome;
  const words = t.outcomes;
  if (withdrawn && (!merge || merge.status === 'refused')) {
    const isOnBranch = ['cancelled', 'team-deleted', 'discarded'].includes(withdrawn);
    return line(
      `${withdrawn === 'in-base' ? '🔀' : '↩️'} ${words.withdrawn[withdrawn]} `,
      isOnBranch && work && code(work.branch),
    );
  }
  // With no project, work is merged automatically, so only a failed merge is worth showing.
  const hasFailed = merge?.status === 'refused' || merge?.status === 'returned';
  if (!work || !(work.project || hasFailed || mergeOffered(outcome))) return undefined;
  switch (merge?.status) {
    case undefined:
      return small((verdict?.failure ? words.mergeableAnyway : words.mergeable)(work.tasks, work.base));
    case 'merging':
      return line(`🔀 ${words.merging(work.base, merge.by.name)}`);
    case 'merged': {
      const news = merge.check !== checkStatusOf(verdict) && words.checks[merge.check];
      return line('🔀 ', ...dotted(bold(words.merged(work.base, merge.by.name)), news));
    }
    case 'refused':
      return line('⚠️ ', ...dotted(bold(words.notMerged), phrase(words.obstacles, 'kind', merge.obstacle)));
    case 'returned':
      return line(`↩️ ${words.returned[merge.cause]}`, ...names(merge.files ?? []));
  }
}

function pullRequestOf({ pullRequest, work }: Outcome, t: Wording): Maybe<Block> {
  const words = t.outcomes.pullRequest;
  switch (pullRequest?.status) {
    case undefined:
      return undefined;
    case 'opening':
      return line(`📤 ${words.opening}`);
    case 'opened':
      return line(`📤 ${words.opened} `, { url: pullRequest.url });
    case 'pushed': {
      const { url } = pullRequest;
      return url ? line(`📤 ${words.compare} `, { url }) : line(`📤 ${words.pushed(work?.branch ?? '')}`);
    }
    case 'failed':
      return line(`⚠️ ${words.failed(pullRequest.detail)}`);
  }
}

/** `waiters` is set while the task is held at this card, and can still be retried or cancelled. */
function buttonsOf({ outcome, task, waiters }: ViewOf<'outcome'>, t: Wording): Maybe<Button>[] {
  const { id, work, pullRequest } = outcome;
  const canOpen = isPushable(outcome) && (!pullRequest || pullRequest.status === 'failed');
  const own = [
    mergeOffered(outcome),
    work && outcome.withdrawn !== 'replaced' && 'diff',
    canOpen && 'open-pr',
    'details',
    'reply',
    isWaiting(outcome) && !waiters && 'discard',
  ] as const;
  const ofTask =
    waiters && task && isWaiting(outcome)
      ? (['retry', 'cancel'] as const).map((name) => button(name, [name, task.id], t))
      : [];
  return [...own.map((name) => name && button(name, [name, id], t)), ...ofTask];
}
