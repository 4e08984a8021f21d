// A member with no process. It reports ten times a second, and asks to run whatever the user says to it.
import { setTimeout as delay } from 'node:timers/promises';

const INTERVAL_MS = 100;

export async function runMember(_deps, _sandbox, { submit, current, signal }) {
  const { task } = current();
  const tell = (event) => submit({ ...event, task: task.id, attempt: task.attempt });
  const startedAt = performance.now();
  for (let count = 1; !signal.aborted; count++) {
    for (const { id, body } of current().task.conversation.inbox) {
      await tell({ type: 'delivered', messages: [id] });
      if (body.kind !== 'user') continue;
      await tell({ type: 'permission-needed', action: { kind: 'command', command: body.text, sandboxed: false } });
    }
    await tell({ type: 'reported', status: 'progress', summary: `Step ${count} is behind me.`, artifacts: [] });
    await delay(Math.max(0, startedAt + count * INTERVAL_MS - performance.now()));
  }
}
