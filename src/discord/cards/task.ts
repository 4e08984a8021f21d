import { MINUTE } from '../../core/limits.ts';
import type { Milestone, TaskLabel, ViewOf } from '../../core/posts/record.ts';
import type { TaskStateKind } from '../../core/tasks/record.ts';
import { dollars } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { bold, type Card, code, dotted, line, type Maybe, quote, type Span, small } from './card.ts';
import {
  button,
  findingsQuote,
  names,
  outputEnd,
  ROOM,
  STATE_ICONS,
  speakerOf,
  taskName,
  wholeOutput,
} from './parts.ts';

const JOBS_SHOWN = 3;

export function openerCard({ task }: ViewOf<'opener'>): Card {
  return { blocks: [line('🧵 ', taskName(task, 120))] };
}

export function taskCard(view: ViewOf<'task'>, t: Wording): Card {
  const { task, state, after, stuck, isAccepted, isPaused, leftOut, step, jobs, progress, usd } = view;
  const isOpen = state !== 'done' && state !== 'cancelled';
  const status = dotted(
    bold(`#${task.number} ${t.cards.taskStates[state]}`),
    task.member,
    task.machine,
    isOpen && after.length > 0 && t.cards.after(after),
    isAccepted && t.cards.accepted,
  );
  return {
    blocks: [
      line(`${STATE_ICONS[state]} `, ...status),
      ...(isOpen ? stuck : []).map((other) => line(t.cards.stuckBehind(other.number, t.cards.taskStates[other.state]))),
      isPaused && line(`⏸️ ${t.cards.paused}`),
      isOpen && progress && quote(progress, { speaker: speakerOf(task.member, t), room: ROOM.glance }),
      state !== 'asking' && !isPaused && step && small(code(step, 100)),
      !!leftOut && small(`ℹ️ ${t.cards.leftOut(leftOut)}`),
      jobs.length > 0 && small(t.cards.background),
      ...jobs.slice(0, JOBS_SHOWN).map((job) => small('⚙️ ', code(job, 100))),
      jobs.length > JOBS_SHOWN && small(t.cards.moreJobs(jobs.length - JOBS_SHOWN)),
    ],
    footer: dotted(timing(view, t), usd > 0 && dollars(usd)),
    buttons: namesOfButtons(state).map((name) => button(name, [name, task.id], t)),
  };
}

/** A task that is done has its outcome's card for a reply. */
function namesOfButtons(state: TaskStateKind): ('reply' | 'retry' | 'cancel')[] {
  if (state === 'done') return [];
  return ['reply', state === 'cancelled' ? 'retry' : 'cancel'];
}

export function milestoneCard({ task, milestone }: ViewOf<'milestone'>, t: Wording): Card {
  return { blocks: milestoneBlocks(milestone, task, t) };
}

export function detailsCard({ reports, failure, review }: ViewOf<'details'>, t: Wording): Card {
  // Several reports share one attachment, which the message as a whole gets if it overflows.
  const fitting = reports.length === 1 ? { room: ROOM.page, fileName: 'report.md' } : { room: UNLIMITED };
  return {
    blocks: [
      failure && line('❌ ', bold(t.cards.checkOutput)),
      failure && outputEnd(failure),
      ...(review?.findings.length
        ? [line('🔍 ', bold(t.cards.review)), findingsQuote(review.by, review.findings, ROOM.paragraph, t)]
        : []),
      ...reports.flatMap((report) => [
        line('📄 ', bold(`#${report.number} ${report.title}`, 100)),
        quote(report.summary, { speaker: speakerOf(report.member, t), ...fitting }),
      ]),
    ],
    files: failure && [wholeOutput(failure)],
  };
}

const UNLIMITED = { characters: Number.POSITIVE_INFINITY, lines: Number.POSITIVE_INFINITY };

/** Discord keeps a relative time up to date by itself, so a running clock costs no edits. */
function timing({ startedAt, endedAt }: ViewOf<'task'>, t: Wording): Maybe<Span | Span[]> {
  if (startedAt === undefined) return undefined;
  if (endedAt === undefined) return [`${t.cards.started} `, { time: startedAt }];
  return t.cards.took(Math.max(1, Math.round((endedAt - startedAt) / MINUTE)));
}

function milestoneBlocks(milestone: Milestone, task: TaskLabel, t: Wording): Card['blocks'] {
  const words = t.cards.milestones;
  const byLead = { speaker: t.cards.speaker(t.cards.lead), room: ROOM.paragraph };
  switch (milestone.kind) {
    case 'check-failed':
      return [line(`🧪 ${words.checkFailed} `, code(milestone.command, 100))];
    case 'resumed':
      return [line(`🔄 ${words.resumed[milestone.after]}`)];
    case 'merge-returned':
      return [line(`🔀 ${words.mergeReturned[milestone.cause](milestone.into)}`, ...names(milestone.files ?? []))];
    case 'lead-answered':
      return [
        line(`💬 ${words.leadAnswered}`),
        quote(milestone.question, { speaker: speakerOf(task.member, t), room: ROOM.glance, fileName: 'question.md' }),
        quote(milestone.answer, { ...byLead, fileName: 'answer.md' }),
      ];
    case 'findings':
      return [line(`🔍 ${words.findings}`), findingsQuote(milestone.from, milestone.findings, ROOM.paragraph, t)];
    case 'pr-fix':
      return [line(`📤 ${t.pullRequests.fixing(milestone.causes.map((cause) => t.pullRequests.causes[cause]))}`)];
    case 'left-on':
      return [line(`🖥️ ${words.leftOn(milestone.machine)}`)];
    case 'moved':
      return [line(`🖥️ ${words.moved(milestone.from)}`)];
    case 'pr-behind':
      return [line(`📤 ${t.pullRequests.behind}`)];
    case 'digest':
      return [line(`📝 ${words.digest}`), quote(milestone.text, { ...byLead, fileName: 'digest.md' })];
    case 'work-saved':
      return [line(`💾 ${words.workSaved} `, code(milestone.branch))];
  }
}
