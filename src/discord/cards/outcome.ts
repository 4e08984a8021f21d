import { checkStatusOf } from '../../core/checks/record.ts';
import type { MergeObstacle } from '../../core/merges/record.ts';
import {
  isPushable,
  isRestorable,
  isReviewable,
  isUndoable,
  isWaiting,
  mergeOffered,
  type Outcome,
} from '../../core/outcomes/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import { isOpposed } from '../../core/reviews/record.ts';
import { dollars, phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { type Block, bold, type Card, code, dotted, line, type Maybe, quote, short, small } from './card.ts';
import {
  artifactParts,
  type Button,
  button,
  cardLink,
  findingsQuote,
  names,
  origin,
  outputEnd,
  ROOM,
  speakerOf,
  waitersLine,
} from './parts.ts';
import { pullRequestLine } from './pull-request.ts';

const SUMMARY_ROOM = { characters: 600, lines: 3 };
const FINDINGS_ROOM = { characters: 500, lines: 5 };
const QUOTED_REPORTS = 3;

export function outcomeCard(post: Post, view: ViewOf<'outcome'>, t: Wording): Card {
  const { outcome, task, waiters } = view;
  const { kind, title, work, review, unsigned, endedJobs = [], stuck = [] } = outcome;
  const words = t.outcomes;
  const artifacts = artifactParts(outcome.artifacts);
  const number = task?.number ?? outcome.reports[0]?.number ?? 0;
  return {
    blocks: [
      line(`${iconOf(outcome)} `, ...dotted(bold(headingOf(outcome, number, t)), kind !== 'batch' && short(title, 40))),
      // Ahead of the summary, because a phone's notification shows only the first lines.
      ...failureOf(outcome, t),
      review?.verdict === 'changes' && findingsQuote(review.by, review.findings, FINDINGS_ROOM, t),
      ...reviewWarningsOf(outcome, t),
      work?.discarded && isWaiting(outcome) && line(`⚠️ ${words.holdsDiscarded(work.discarded)}`),
      ...outcome.flags.map((flag) => line(`⚠️ ${words.flags[flag.kind]}`, ...names(flag.items, flag.count))),
      stuck.length > 0 && line(`⛔ ${words.stuck(stuck)}`),
      ...leftoversOf(outcome, t),
      ...summaryOf(outcome, t),
      kind !== 'batch' && factsOf(outcome, t),
      endedJobs.length > 0 && small(words.endedJobs, ...names(endedJobs)),
      unsigned && small(short(words.unsigned(unsigned), 200)),
      waitersLine(waiters, t),
      mergeStatusOf(outcome, t),
      undoStatusOf(outcome, t),
      uncommittedLine(outcome, t),
      pullRequestLine(outcome, t),
      ...artifacts.blocks,
    ],
    footer: dotted(origin(post, kind === 'task' ? task : undefined), kind === 'batch' && dollars(outcome.usd)),
    buttons: kind === 'batch' ? [] : buttonsOf(view, t),
    files: artifacts.files,
  };
}

function iconOf(outcome: Outcome): string {
  if (isOpposed(outcome)) return outcome.verdict?.failure ? '❌' : '🔍';
  return outcome.kind === 'batch' ? '🏁' : '✅';
}

function headingOf(
  { kind, verdict, review, count, stuck = [] }: Outcome,
  number: number,
  { outcomes: words }: Wording,
): string {
  if (kind === 'batch') return stuck.length > 0 ? words.partWrapUp(count, count + stuck.length) : words.wrapUp(count);
  if (verdict?.failure) return kind === 'plan' ? words.planFails : words.taskFails(number);
  if (review?.verdict === 'changes')
    return kind === 'plan' ? words.planDisputed(review.by) : words.taskDisputed(number, review.by);
  return kind === 'plan' ? words.planDone : words.taskDone(number);
}

function failureOf({ verdict, baseVerdict, machine }: Outcome, { outcomes: words }: Wording): Maybe<Block>[] {
  if (!verdict?.failure) return [];
  const onBase = baseVerdict && (baseVerdict.failure ? words.baseFails : words.basePasses);
  const { cause } = verdict.failure;
  const notes = [machine && words.ranOn(machine), cause !== 'failed' && words.causes[cause], onBase]
    .filter(Boolean)
    .join(' ');
  return [outputEnd(verdict.failure), notes && line(notes)];
}

function reviewWarningsOf({ kind, review, reviewDue, reports }: Outcome, t: Wording): Maybe<Block>[] {
  const words = t.outcomes;
  const overruled =
    kind === 'plan' ? reports.flatMap(({ number, overruled }) => (overruled ? { number, ...overruled } : [])) : [];
  const [first] = overruled;
  return [
    reviewDue && line(`🔍 ${words.reviewing(reviewDue.reviewer)}`),
    review?.verdict === 'failed' &&
      !reviewDue &&
      line(`⚠️ ${words.reviewFailed} `, short(review.findings.join(' '), 160)),
    first &&
      line(
        `⚠️ ${words.overruled(
          overruled.map(({ number }) => number),
          first.by,
        )}`,
      ),
    first &&
      findingsQuote(
        first.by,
        overruled.flatMap(({ findings }) => findings),
        ROOM.glance,
        t,
      ),
  ];
}

/** A merge replaces those changes on disk, and an undo takes them out, so the card names their copy. */
function uncommittedLine({ wip, work, undo }: Outcome, { outcomes: words }: Wording): Maybe<Block> {
  if (!wip || !work) return undefined;
  const commits = wip.map((snapshot) => snapshot.slice(0, 10)).join(' ');
  return undo?.status === 'undone'
    ? line(`${words.uncommittedUndone} `, code(`git cherry-pick -n ${commits}`))
    : small(`${words.uncommitted} `, code(commits));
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
      line('⚠️ ', ...dotted(bold(t.outcomes[view.isUndo ? 'notUndone' : 'notMerged']), short(view.title, 30))),
      line(obstacleText(view.obstacle, !!view.isUndo, t)),
      view.obstacle.kind === 'check' && outputEnd(view.obstacle.failure),
    ],
    footer,
  };
}

/** If the lead wrote no summary, quotes the members' latest reports. The Details button shows them in full. */
function summaryOf({ summary, reports, review }: Outcome, t: Wording): Block[] {
  // Discord joins one quote to the next, where the lead's words would pass for the reviewer's.
  const followsFindings = review?.verdict === 'changes' || reports.some(({ overruled }) => overruled);
  const speaker = followsFindings ? t.cards.speaker(t.cards.lead) : undefined;
  if (summary) return [quote(summary, { speaker, room: SUMMARY_ROOM, fileName: 'summary.md' })];
  const room = reports.length === 1 ? ROOM.glance : { characters: 140, lines: 1 };
  return reports
    .slice(-QUOTED_REPORTS)
    .map((report) => quote(report.summary, { speaker: speakerOf(report.member, t), room }));
}

function factsOf({ verdict, review, recheck, work, cancelled, usd }: Outcome, t: Wording): Block {
  const words = t.outcomes;
  const changed = work ? `${words.filesChanged(work.files)} (+${work.added} −${work.removed})` : words.noChanges;
  return small(
    ...dotted(
      recheck ? words.checkChanged : !verdict?.failure && words.checks[checkStatusOf(verdict)],
      review?.verdict === 'accept' && words.acceptedBy(review.by, review.findings.length),
      review?.verdict === 'own' && words.ownWork(review.by),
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
      return (
        mergeOffered(outcome) &&
        small((isOpposed(outcome) ? words.mergeableAnyway : words.mergeable)(work.tasks, work.base))
      );
    case 'merging':
      return line(`🔀 ${words.merging(work.base, merge.by.name)}`);
    case 'merged': {
      const news = merge.check !== checkStatusOf(verdict) && words.checks[merge.check];
      return line('🔀 ', ...dotted(bold(words.merged(work.base, merge.by.name)), news));
    }
    case 'refused':
      return line('⚠️ ', ...dotted(bold(words.notMerged), obstacleText(merge.obstacle, false, t)));
    case 'returned':
      return line(`↩️ ${words.returned[merge.cause]}`, ...names(merge.files ?? []));
  }
}

function undoStatusOf({ undo, work }: Outcome, t: Wording): Maybe<Block> {
  const words = t.outcomes;
  switch (undo?.status) {
    case undefined:
      return undefined;
    case 'undoing':
      return line(`⏪ ${words.undoing(undo.by.name)}`);
    case 'undone':
      if (undo.wasGone) return line(`⏪ ${words.undoneAlready}`);
      return line('⏪ ', ...dotted(bold(words.undone(work?.tasks ?? [], undo.by.name)), words.checks[undo.check]));
    case 'refused':
      return line('⚠️ ', ...dotted(bold(words.notUndone), obstacleText(undo.obstacle, true, t)));
  }
}

function obstacleText(obstacle: MergeObstacle, isUndo: boolean, t: Wording): string {
  return phrase(t.outcomes.obstacles(t.cards.buttons[isUndo ? 'undo' : 'merge']), 'kind', obstacle);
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
    isRestorable(outcome) && 'restore',
    isReviewable(outcome) && 'review-again',
    isUndoable(outcome) && 'undo',
  ] as const;
  const ofTask =
    waiters && task && isWaiting(outcome)
      ? (['retry', 'cancel'] as const).map((name) => button(name, [name, task.id], t))
      : [];
  return [
    ...own.map((name) => name && button(name === 'open-pr' && work?.onto ? 'push' : name, [name, id], t)),
    ...ofTask,
  ];
}
