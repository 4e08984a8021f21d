import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import type { Task } from '../records/task.ts';
import { IGNORED, keepNewest, log, OK, type Turn, teamOf } from '../turn.ts';
import { headline, readText, within } from '../typed.ts';
import { closeDecision } from './decisions.ts';
import { carryOn, pauseToAsk, tell } from './moves.ts';

const REMEMBERED_ANSWERS = 20;
const REMEMBERED_LENGTH = 400;

export function questioned(turn: Turn, task: Task, event: EventOf<'questioned'>): Receipt {
  within('questionOptions', event.options.length);
  const question = readText(event.question);
  const options = event.options.map((option) => readText(option, 'noteLength'));
  log(turn, task, `asks: ${question}`);
  return pauseToAsk(turn, task, { kind: 'question', question, options });
}

export function leadAnswered(turn: Turn, { decision: id, text }: EventOf<'lead-answered'>): Receipt {
  const decision = turn.state.decisions[id];
  const task = turn.state.tasks[decision?.task ?? ''];
  if (!task || !decision?.withLead || decision.subject.kind !== 'question') return IGNORED;
  if (!text) {
    decision.withLead = false;
    decision.remindAt = turn.now + DELAYS.reminder;
    return OK;
  }
  const { question } = decision.subject;
  log(turn, task, `the lead answered: ${text}`);
  markMilestone(turn, task, { kind: 'lead-answered', question, answer: text });
  closeDecision(turn, decision);
  tell(turn, task, { kind: 'answer', question, text, byLead: true }, id);
  carryOn(turn, task);
  return OK;
}

/** The lead keeps the answer, so that the user is not asked the same thing twice. */
export function userAnswered(turn: Turn, task: Task, decision: string, question: string, text: string): void {
  const remembered = { question: headline(question, REMEMBERED_LENGTH), answer: headline(text, REMEMBERED_LENGTH) };
  keepNewest(teamOf(turn, task).answers, remembered, REMEMBERED_ANSWERS);
  tell(turn, task, { kind: 'answer', question, text, byLead: false }, decision);
  carryOn(turn, task);
}
