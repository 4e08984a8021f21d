import { z } from 'zod';
import { hostToAsk } from '../../core/decisions/access.ts';
import { DELAYS, MINUTE } from '../../core/limits.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { RunReport } from '../../core/runs/record.ts';
import type { Action } from '../../core/values.ts';
import { isReadOnly } from '../../sandbox/read-only.ts';
import { writeAccess } from '../../sandbox/spec.ts';
import { messageOf } from '../../system/errors.ts';
import { realPath } from '../../system/real-path.ts';
import { defineTool, type Tool, type ToolReply } from '../claude/conversation.ts';
import { paragraphs } from '../claude/prompt-text.ts';
import type { AgentDeps } from '../deps.ts';
import { changeTools, type FileToolDeps, readTool } from '../tools/files.ts';
import { describeResult, withErrorReplies } from '../tools/workspace.ts';
import { canonical, type MemberGate, type Permit, PLAN_FIRST_REFUSAL } from './gate.ts';
import { hintsFor } from './hints.ts';
import { describeCommand, perform } from './perform.ts';
import { explainRefusal } from './prompts/messages.ts';
import type { RunChannel } from './run-channel.ts';
import type { Command, TaskSandbox } from './task-sandbox.ts';

/** What a member's tools work with. */
export interface Toolbox {
  deps: AgentDeps;
  context: JobContext<JobOf<'run'>>;
  sandbox: TaskSandbox;
  channel: RunChannel;
  gate: MemberGate;
  /** Submits an event that ends the run, and lets the turn close before the process is ended. */
  conclude(event: RunReport): Promise<ToolReply>;
}

/** The `workspace` server: the shell and the file tools, all of which act inside the task's sandbox. */
export function workspaceTools(toolbox: Toolbox): Tool[] {
  const { sandbox } = toolbox;
  const deps: FileToolDeps = { files: () => sandbox.files(), guard: (tool, input) => guardWrite(toolbox, tool, input) };
  const explain = (error: unknown): string =>
    [explainRefusal(error), ...hintsFor(messageOf(error), sandbox.spec)].join('\n');
  return [shell(toolbox), readTool(deps), ...changeTools(deps)].map((tool) => withErrorReplies(tool, explain));
}

/** Whether the team's mode lets the command run without asking. */
export function runsUnasked(
  { context, sandbox: { spec } }: Toolbox,
  { command, sandboxed }: Command,
  wantsOut: boolean,
): boolean {
  const { team, task } = context.current();
  // Outside the sandbox, nothing would keep the workspace read-only until the plan is approved.
  const isFree =
    team.permissions === 'bypass' ? sandboxed || !task.planFirst : team.permissions === 'guarded' && sandboxed;
  return isFree || (!wantsOut && isReadOnly(command, spec));
}

function shell(toolbox: Toolbox): Tool {
  const { context, sandbox, channel, gate } = toolbox;

  async function run(action: Command): Promise<ToolReply> {
    const result = await sandbox.run(action, context.current(), context.signal);
    if (context.signal.aborted) return neverAnswer();
    const reply = describeCommand(result, action, sandbox);
    const { team, task } = context.current();
    const host = reply.isError ? hostToAsk(team, task.grants, result) : undefined;
    if (!host) return reply;
    const permit = await gate.obtain({ action: { kind: 'host', host }, why: action.command });
    const decision = permit.isAllowed ? `The user has now allowed ${host}. Run the command again.` : permit.reply.text;
    return { text: paragraphs(describeResult(result).text, decision), isError: true };
  }

  return defineTool({
    name: 'bash',
    description:
      'Run a Bash command in your sandbox. `cd` and exported variables last from one command to the next. There is no terminal and no input. Long output keeps its start and end, and the whole is saved to a file. Use it to search too (rg, grep, find).',
    input: {
      command: z.string(),
      timeout: z
        .number()
        .optional()
        .describe(`In ms: ${DELAYS.command / MINUTE} minutes by default, ${DELAYS.longestCommand / MINUTE} at most`),
      run_in_background: z
        .boolean()
        .optional()
        .describe('For a server or a long job. Gives its process id and output file'),
      dangerouslyDisableSandbox: z
        .boolean()
        .optional()
        .describe(
          "For what cannot work inside, such as ssh, Docker or a GPU. Needs the user's approval, and starts at the workspace's root with a fresh environment",
        ),
    },
    async run({ command, timeout, run_in_background, dangerouslyDisableSandbox: wantsOut = false }) {
      const action: Command = {
        kind: 'command',
        command,
        sandboxed: sandbox.spec.confined && !wantsOut,
        background: run_in_background || undefined,
        timeoutMs: timeout && timeout > 0 ? Math.min(timeout, DELAYS.longestCommand) : undefined,
      };
      if (runsUnasked(toolbox, action, wantsOut)) return run(action);
      const permit = await gate.obtain({ action });
      if (!permit.isAllowed) return permit.reply;
      return run(action).finally(() => channel.submit({ type: 'action-ended', action }));
    },
  });
}

async function guardWrite(
  toolbox: Toolbox,
  tool: string,
  input: { file_path: string },
): Promise<ToolReply | undefined> {
  const { deps, context, sandbox, channel, gate } = toolbox;
  const { team, task } = context.current();
  const typed = input.file_path;
  if (task.planFirst) throw new Error(PLAN_FIRST_REFUSAL);
  // Taken literally, this would make a folder named `~` in the workspace.
  if (typed.startsWith('~')) throw new Error('Give the absolute path.');
  const access = writeAccess(sandbox.spec, typed);
  if (access === 'inside') return undefined;
  if (access === 'forbidden') throw new Error(`${typed} is protected, and no approval opens it.`);

  const path = realPath(typed, sandbox.spec.folders.workspace);
  const action: Action = { kind: 'write', tool, path, input: canonical(input) };
  const permit: Permit = team.permissions === 'bypass' ? { isAllowed: true } : await gate.obtain({ action });
  if (!permit.isAllowed) return permit.reply;
  const text = await perform(deps, sandbox, { team, task, action }, context.signal).finally(() =>
    channel.submit({ type: 'action-ended', action }),
  );
  return { text };
}

/** The process is about to be ended. An answer now would be recorded as the call's result, and cost one more request. */
export function neverAnswer(): Promise<never> {
  return new Promise(() => {});
}
