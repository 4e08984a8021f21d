import { closeDecision } from '../decisions/lifecycle.ts';
import type { EventOf, Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { headline, readText, within } from '../parse-input.ts';
import { markMilestone } from '../posts/publish.ts';
import type { Task } from '../tasks/record.ts';
import { continueRun, holdAndAsk, tell } from '../tasks/transitions.ts';
import { IGNORED, keepNewest, log, OK, type Transaction, teamOf } from '../transaction.ts';

const REMEMBERED_ANSWERS = 20;
const REMEMBERED_LENGTH = 400;

export function askQuestion(tx: Transaction, task: Task, event: EventOf<'questioned'>): Receipt {
  within('questionOptions', event.options.length);
  const question = readText(event.question);
  const options = event.options.map((option) => readText(option, 'noteLength'));
  log(tx, task, `asks: ${question}`);
  return holdAndAsk(tx, task, { kind: 'question', question, options });
}

export function takeLeadAnswer(tx: Transaction, { decision: id, text }: EventOf<'lead-answered'>): Receipt {
  const decision = tx.state.decisions[id];
  const task = tx.state.tasks[decision?.task ?? ''];
  if (!task || !decision?.withLead || decision.topic.kind !== 'question') return IGNORED;
  if (!text) {
    decision.withLead = false;
    decision.remindAt = tx.now + DELAYS.reminder;
    return OK;
  }
  const { question } = decision.topic;
  log(tx, task, `the lead answered: ${text}`);
  markMilestone(tx, task, { kind: 'lead-answered', question, answer: text });
  closeDecision(tx, decision);
  tell(tx, task, { kind: 'answer', question, text, byLead: true }, id);
  continueRun(tx, task);
  return OK;
}

/** The lead keeps the answer, so that the user is not asked the same thing twice. */
export function takeUserAnswer(tx: Transaction, task: Task, decision: string, question: string, text: string): void {
  const remembered = { question: headline(question, REMEMBERED_LENGTH), answer: headline(text, REMEMBERED_LENGTH) };
  keepNewest(teamOf(tx, task).answers, remembered, REMEMBERED_ANSWERS);
  tell(tx, task, { kind: 'answer', question, text, byLead: false }, decision);
  continueRun(tx, task);
}
