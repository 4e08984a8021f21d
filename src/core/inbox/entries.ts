import type { Topic } from '../decisions/record.ts';
import { describeAction } from '../decisions/scopes.ts';
import type { Outcome } from '../outcomes/record.ts';
import { isWaiting } from '../outcomes/record.ts';
import { headline } from '../parse-input.ts';
import type { Post } from '../posts/record.ts';
import { isOpposed } from '../reviews/record.ts';
import type { State } from '../state.ts';
import { decisionOf } from '../tasks/queries.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { User } from '../values.ts';
import type { Entry } from './record.ts';

/** Far more than a list shows, so that a secret which is cut in two here is never seen. */
const SUBJECT_LENGTH = 300;

/** Most urgent first: what stops a whole team, then what stops a task, then what stops nothing. */
const URGENCY: Entry['kind'][][] = [
  ['model', 'model-limit', 'budget', 'spend-unknown', 'force'],
  ['permission', 'question', 'plan-first', 'blocked', 'base-check', 'machine', 'failing', 'disputed'],
  ['plan', 'plan-failed', 'proposal', 'schedule', 'refused', 'pr-stuck'],
  ['result', 'pr-green'],
  ['paused', 'held'],
];

/** Everything that waits for a user, in every team. The most urgent comes first, and among equals the oldest. */
export function inboxOf(state: State): Entry[] {
  const rank = ({ kind }: Entry): number => URGENCY.findIndex((kinds) => kinds.includes(kind));
  const age = ({ id }: Entry): number => Number.parseInt(id.slice(1), 36);
  return [...decisionEntries(state), ...outcomeEntries(state), ...pauseEntries(state), ...limitEntries(state)].sort(
    (a, b) => rank(a) - rank(b) || age(a) - age(b),
  );
}

/** A post as news. */
export function entryOfPost({ id, view, channelId, team = { id: '', name: '' }, userId = '' }: Post): Entry {
  const where = { id, team, channelId, userId };
  if (view.kind === 'outcome') return { ...where, kind: 'done', ...aboutOutcome(view.outcome) };
  if (view.kind === 'script') return { ...where, kind: 'notice', tasks: [], subject: shortened(view.text) };
  return { ...where, kind: view.kind === 'closed' ? 'closed' : 'held', tasks: [] };
}

function decisionEntries(state: State): Entry[] {
  const held = Map.groupBy(Object.values(state.tasks), (task) => decisionOf(state, task)?.id);
  return ofEach(state, state.decisions, ({ id, topic, user, withLead }, team): Entry[] => {
    if (withLead) return [];
    const tasks = held.get(id) ?? [];
    const subject = subjectOf(topic) ?? (tasks.length === 1 ? tasks[0]?.title : undefined);
    const about = { tasks: tasks.map(({ number }) => number), subject: subject && shortened(subject) };
    return [{ id, kind: topic.kind, ...placeOf(team, user), ...about }];
  });
}

function subjectOf(topic: Topic): string | undefined {
  switch (topic.kind) {
    case 'permission':
      return describeAction(topic.action);
    case 'question':
      return topic.question;
    case 'plan':
    case 'plan-failed':
      return topic.goal;
    case 'pr-green':
    case 'pr-stuck':
      return topic.title;
    case 'schedule':
    case 'proposal':
      return topic.text;
    case 'base-check':
      return topic.base;
    case 'machine':
      return topic.machine;
    case 'model-limit':
      return topic.family;
    default:
      return undefined;
  }
}

function outcomeEntries(state: State): Entry[] {
  return ofEach(state, state.outcomes, (outcome, team): Entry[] => {
    if (!outcome.summarised || !isWaiting(outcome)) return [];
    const kind = outcome.merge
      ? 'refused'
      : outcome.verdict?.failure
        ? 'failing'
        : isOpposed(outcome)
          ? 'disputed'
          : 'result';
    return [{ id: outcome.id, kind, ...placeOf(team, outcome.askedBy), ...aboutOutcome(outcome) }];
  });
}

function aboutOutcome({ kind, reports, title }: Outcome): Pick<Entry, 'tasks' | 'subject'> {
  return { tasks: kind === 'task' ? reports.map(({ number }) => number) : [], subject: title };
}

/** Any other pause has a decision. */
function pauseEntries({ teams }: State): Entry[] {
  return Object.values(teams)
    .filter(({ paused, closing }) => paused === 'user' && !closing)
    .map((team) => ({ id: team.id, kind: 'paused', ...placeOf(team, team.creator), tasks: [] }));
}

function limitEntries({ bot, posts }: State): Entry[] {
  const notice = posts[bot.main.lastTroubleNotice?.post ?? ''];
  return notice?.active ? [entryOfPost(notice)] : [];
}

function placeOf({ id, name, channelId }: Team, user: User): Pick<Entry, 'team' | 'channelId' | 'userId'> {
  return { team: { id, name }, channelId, userId: user.id };
}

function shortened(text: string): string {
  return headline(text, SUBJECT_LENGTH);
}
