import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Crew } from '../claude/crew.ts';
import type { ClaudeEvent, ToolCall } from '../claude/events.ts';
import { startSession } from '../claude/session.ts';
import type { ToolReply } from '../claude/tools.ts';
import { readTold } from '../claude/transcript.ts';
import { isWithin } from '../sandbox/real-path.ts';
import type { JobContext, JobOf } from '../team/jobs.ts';
import { headline } from '../team/typed.ts';
import { prepareConversation } from './conversation.ts';
import { createGate } from './gate.ts';
import { openLine, type RunEvent } from './line.ts';
import { briefOf } from './prompts/brief.ts';
import { createStepReporter } from './steps.ts';
import { teamTools } from './team-tools.ts';
import { startWatchdog } from './watchdog.ts';
import { memberWorkplace } from './workplace.ts';

const LAST_WORDS_LENGTH = 2000;
const TURN_CLOSE_MS = 2000;

/** One Claude Code process on one task, until the state no longer calls for it. */
export async function runMember(crew: Crew, job: JobOf<'run'>, context: JobContext<JobOf<'run'>>): Promise<void> {
  const { team, task } = job;
  const { mask } = crew.secrets;
  const workplace = memberWorkplace(crew, team, task);
  const { desk, limits } = workplace;
  const conversation = await prepareConversation(crew, job, workplace);
  const told = await readTold(conversation);
  if (context.signal.aborted) return;

  const over = Promise.withResolvers<void>();
  const turnClosed = Promise.withResolvers<void>();
  const line = openLine(job, context, desk, over.reject);
  const policy = { mode: team.permissions, sandboxed: crew.sandboxed, readOnly: task.planFirst, limits };
  const showStep = createStepReporter(line, crew.clock, over.reject);
  const openCalls = new Set<string>();
  /** The last two charges. A call waits for the older, which costs no time unless the store is failing. */
  let charges: Promise<unknown>[] = [];
  let isConcluding = false;
  const gate = createGate(policy, line, desk, async () => charges.at(-2));
  const log = (text: string): void => crew.logs.write(team.name, task.member ?? '', text);

  async function conclude(event: RunEvent): Promise<ToolReply> {
    isConcluding = true;
    const receipt = await line.submit(event).finally(() => {
      isConcluding = context.signal.aborted;
    });
    if (receipt.kind === 'unread')
      return { text: 'Not taken: the user has just written to you. Act on that first.', isError: true };
    return { text: 'Received.', endsTurn: true };
  }

  async function handle(event: ClaudeEvent): Promise<unknown> {
    switch (event.type) {
      case 'opened':
        return event.session !== context.current().task.session && line.submit(event);
      case 'taken-up':
        return line.takenUp(event.message);
      case 'responded':
        return line.confirm();
      case 'spent':
        charges = [...charges.slice(-1), context.submit({ ...event, team: team.id, task: task.id })];
        return charges.at(-1);
      case 'tool-called': {
        if (isTeamCall(event)) return undefined;
        openCalls.add(event.id);
        const step = mask(describeCall(event, desk.workspace));
        log(step);
        return showStep(step);
      }
      case 'tool-ended':
        if (openCalls.delete(event.id) || event.isError) log(`${event.isError ? 'error' : 'result'}: ${event.text}`);
        return gate.ended(event.id);
      case 'turn-ended':
        turnClosed.resolve();
        if (isConcluding || line.hasQueued()) return undefined;
        await line.confirm();
        return line.submit({ type: 'stopped', lastWords: headline(mask(event.text), LAST_WORDS_LENGTH) });
      case 'trouble': {
        const retryAt = event.retryAt ?? crew.clock.now() + (event.retryInMs ?? 0);
        return line.submit({ type: 'model-failed', cause: event.cause, detail: mask(event.detail), retryAt });
      }
      case 'refused':
        return line.submit({ type: 'conversation-refused', detail: mask(event.detail) });
      case 'crashed':
        return line.submit({ type: 'crashed', detail: mask(event.detail) });
      case 'conversation-lost':
        return line.submit(event);
    }
  }

  const onEvent = (event: ClaudeEvent): void => void handle(event).catch(over.reject);
  const server = { name: 'team', tools: teamTools({ crew, job, desk, line, gate, policy, conclude }) };
  const session = startSession(
    { ...conversation, server, containment: { limits, sandboxed: crew.sandboxed, gate } },
    { onEvent, onActivity: () => watchdog.touch() },
  );
  const watchdog = startWatchdog(crew.clock, {
    isInCall: () => openCalls.size > 0 || context.current().task.state === 'waiting',
    ping: session.ping,
    onStall: (detail) => onEvent({ type: 'crashed', detail }),
  });
  context.signal.addEventListener('abort', () => over.resolve());
  try {
    const isSetupLeftToMember = !crew.sandboxed && team.permissions !== 'bypass';
    const brief = task.session ? undefined : briefOf(team, task, desk, isSetupLeftToMember);
    await Promise.all([line.connect(session, { brief, told }), over.promise]);
    // So that the conversation records the last call's result, should it ever be resumed.
    if (isConcluding) await Promise.race([turnClosed.promise, sleep(TURN_CLOSE_MS, undefined, { ref: false })]);
  } finally {
    watchdog.stop();
    await session.end();
  }
}

function isTeamCall({ name }: ToolCall): boolean {
  return /^(mcp__team__\w+|AskUserQuestion|ExitPlanMode)$/.test(name);
}

function describeCall({ name, input }: ToolCall, workspace: string): string {
  const subject = String(
    input.command ?? input.file_path ?? input.url ?? input.query ?? input.pattern ?? JSON.stringify(input),
  );
  return `${name}: ${input.file_path && isWithin(workspace, subject) ? relative(workspace, subject) : subject}`;
}
