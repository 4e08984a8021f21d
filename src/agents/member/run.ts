import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { headline } from '../../core/parse-input.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { RunReport } from '../../core/runs/record.ts';
import { isWithin } from '../../system/real-path.ts';
import type { ToolReply } from '../claude/conversation.ts';
import type { ClaudeEvent, ToolCall } from '../claude/events.ts';
import { startSession } from '../claude/session.ts';
import { isRefusedToAll } from '../claude/single-turn.ts';
import type { AgentDeps } from '../deps.ts';
import { projectInstructions } from '../instructions/project.ts';
import { WORKSPACE_ALIASES, WORKSPACE_SERVER } from '../tools/workspace.ts';
import { prepareConversation } from './conversation.ts';
import { createGate } from './gate.ts';
import { briefOf } from './prompts/brief.ts';
import { createStepReporter, openRunChannel, readTold } from './run-channel.ts';
import type { TaskSandbox } from './task-sandbox.ts';
import { teamTools } from './team-tools.ts';
import { startWatchdog } from './watchdog.ts';
import { workspaceTools } from './workspace-tools.ts';

const LAST_WORDS_LENGTH = 2000;
const TURN_CLOSE_MS = 2000;
/** Storing a charge waits for the disk, which would hold up the result of the response's own call. */
const CHARGE_AFTER_MS = 15;

/** One Claude Code process on one task, until the state no longer calls for it. */
export async function runMember(
  deps: AgentDeps,
  sandbox: TaskSandbox,
  context: JobContext<JobOf<'run'>>,
): Promise<void> {
  const job = context.current();
  const { team, task } = job;
  const { mask } = deps.secrets;
  const { spec } = sandbox;
  const { folders } = spec;
  const instructions = await projectInstructions(() => sandbox.files(), folders.workspace);
  const conversation = await prepareConversation(deps, job, folders, instructions.opening);
  const told = await readTold(conversation);
  if (context.signal.aborted) return;

  const over = Promise.withResolvers<void>();
  const turnClosed = Promise.withResolvers<void>();
  const channel = openRunChannel(job, context, folders, over.reject);
  const showStep = createStepReporter(channel, deps.clock, over.reject);
  const openCalls = new Set<string>();
  /** The last two charges. A call waits for the older one, which is already stored unless the store is failing. */
  let charges: Promise<unknown>[] = [];
  let isConcluding = false;
  const gate = createGate({
    channel,
    spec,
    mode: team.permissions,
    isPlanning: task.planFirst,
    ready: async () => charges.at(-2),
  });
  const log = (text: string): void => deps.logs.write(team.name, job.run.member, text);

  async function conclude(event: RunReport): Promise<ToolReply> {
    isConcluding = true;
    const receipt = await channel.submit(event).finally(() => {
      isConcluding = context.signal.aborted;
    });
    if (receipt.kind === 'unread')
      return { text: 'Not taken: the user has just written to you. Act on that first.', isError: true };
    return { text: 'Received.', endsTurn: true };
  }

  async function handle(event: ClaudeEvent): Promise<unknown> {
    switch (event.type) {
      case 'opened':
        return event.session !== context.current().task.conversation.session && channel.submit(event);
      case 'taken-up':
        return channel.takenUp(event.message);
      case 'responded':
        return channel.confirm();
      case 'compacted':
        return instructions.forget();
      case 'spent':
        charges = [
          ...charges.slice(-1),
          sleep(CHARGE_AFTER_MS).then(() => context.submit({ ...event, team: team.id, task: task.id })),
        ];
        return charges.at(-1);
      case 'spend-unknown':
        charges = [...charges, context.submit({ ...event, team: team.id, detail: mask(event.detail) })];
        return charges.at(-1);
      case 'tool-called': {
        if (isTeamCall(event)) return undefined;
        openCalls.add(event.id);
        const step = mask(describeCall(event, folders.workspace));
        log(step);
        return showStep(step);
      }
      case 'tool-ended':
        if (openCalls.delete(event.id) || event.isError) log(`${event.isError ? 'error' : 'result'}: ${event.text}`);
        return gate.ended(event.id);
      case 'turn-ended':
        turnClosed.resolve();
        if (isConcluding || channel.hasQueued()) return undefined;
        await channel.confirm();
        return channel.submit({ type: 'stopped', lastWords: headline(mask(event.text), LAST_WORDS_LENGTH) });
      case 'trouble': {
        const { cause, family, retryInMs = 0, retryAt = deps.clock.now() + retryInMs } = event;
        return channel.submit({ type: 'model-failed', cause, detail: mask(event.detail), retryAt, family });
      }
      case 'refused': {
        const { provider, env, cwd } = conversation;
        if (await isRefusedToAll(event.status, { provider, env, cwd, signal: context.signal, onSpend: onEvent }))
          return handle({ type: 'trouble', cause: 'refused', detail: event.detail });
        return channel.submit({ type: 'conversation-refused', detail: mask(event.detail) });
      }
      case 'crashed':
        return channel.submit({ type: 'crashed', detail: mask(event.detail) });
      case 'conversation-lost':
        return channel.submit(event);
    }
  }

  const onEvent = (event: ClaudeEvent): void => void handle(event).catch(over.reject);
  const toolbox = { deps, context, sandbox, channel, gate, conclude };
  const servers = { team: teamTools(toolbox), [WORKSPACE_SERVER]: workspaceTools(toolbox).map(instructions.attachTo) };
  const session = startSession({ ...conversation, servers, gate }, { onEvent, onActivity: () => watchdog.touch() });
  const watchdog = startWatchdog(deps.clock, {
    isInCall: () => openCalls.size > 0 || context.current().task.state.kind !== 'working',
    ping: session.ping,
    onStall: (detail) => onEvent({ type: 'crashed', detail }),
  });
  context.signal.addEventListener('abort', () => over.resolve());
  try {
    const isSetupLeftToMember = !deps.sandboxed && team.permissions !== 'bypass';
    const brief = task.conversation.session ? undefined : briefOf(team, task, folders, isSetupLeftToMember);
    await Promise.all([channel.connect(session, { brief, told }), over.promise]);
    // So that the conversation records the last call's result, should it ever be resumed.
    if (isConcluding) await Promise.race([turnClosed.promise, sleep(TURN_CLOSE_MS, undefined, { ref: false })]);
  } finally {
    watchdog.stop();
    await session.end();
    await Promise.allSettled(charges);
  }
}

function isTeamCall({ name }: ToolCall): boolean {
  return /^(mcp__team__\w+|AskUserQuestion|ExitPlanMode)$/.test(name);
}

function describeCall({ name, input }: ToolCall, workspace: string): string {
  const subject = String(
    input.command ?? input.file_path ?? input.url ?? input.query ?? input.pattern ?? JSON.stringify(input),
  );
  const familiar = Object.keys(WORKSPACE_ALIASES).find((alias) => WORKSPACE_ALIASES[alias] === name) ?? name;
  return `${familiar}: ${input.file_path && isWithin(workspace, subject) ? relative(workspace, subject) : subject}`;
}
