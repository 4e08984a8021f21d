import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { headline, readText, within } from '../parse-input.ts';
import type { Task } from '../records/task.ts';
import { IGNORED, keepNewest, log, OK, type Transaction, teamOf } from '../transaction.ts';
import { closeDecision } from './decisions.ts';
import { carryOn, pauseToAsk, tell } from './moves.ts';

const REMEMBERED_ANSWERS = 20;
const REMEMBERED_LENGTH = 400;

export function questioned(tx: Transaction, task: Task, event: EventOf<'questioned'>): Receipt {
  within('questionOptions', event.options.length);
  const question = readText(event.question);
  const options = event.options.map((option) => readText(option, 'noteLength'));
  log(tx, task, `asks: ${question}`);
  return pauseToAsk(tx, task, { kind: 'question', question, options });
}

export function leadAnswered(tx: Transaction, { decision: id, text }: EventOf<'lead-answered'>): Receipt {
  const decision = tx.state.decisions[id];
  const task = tx.state.tasks[decision?.task ?? ''];
  if (!task || !decision?.withLead || decision.subject.kind !== 'question') return IGNORED;
  if (!text) {
    decision.withLead = false;
    decision.remindAt = tx.now + DELAYS.reminder;
    return OK;
  }
  const { question } = decision.subject;
  log(tx, task, `the lead answered: ${text}`);
  markMilestone(tx, task, { kind: 'lead-answered', question, answer: text });
  closeDecision(tx, decision);
  tell(tx, task, { kind: 'answer', question, text, byLead: true }, id);
  carryOn(tx, task);
  return OK;
}

/** The lead keeps the answer, so that the user is not asked the same thing twice. */
export function userAnswered(tx: Transaction, task: Task, decision: string, question: string, text: string): void {
  const remembered = { question: headline(question, REMEMBERED_LENGTH), answer: headline(text, REMEMBERED_LENGTH) };
  keepNewest(teamOf(tx, task).answers, remembered, REMEMBERED_ANSWERS);
  tell(tx, task, { kind: 'answer', question, text, byLead: false }, decision);
  carryOn(tx, task);
}
