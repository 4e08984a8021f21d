import { z } from 'zod';
import { accessOf } from '../../core/decisions/access.ts';
import { DELAYS, MINUTE } from '../../core/limits.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Access } from '../../core/values.ts';
import { isReadOnly } from '../../sandbox/read-only.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { openSandbox } from '../../sandbox/sandbox.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import { teamSandboxSpec } from '../../sandbox/team-spec.ts';
import type { Tool } from '../claude/conversation.ts';
import { defineTool } from '../claude/conversation.ts';
import { paragraphs } from '../claude/prompt-text.ts';
import type { AgentDeps } from '../deps.ts';
import type { ProjectInstructions } from '../instructions/project.ts';
import { projectInstructions } from '../instructions/project.ts';
import { readTool } from './files.ts';
import { describeResult, withErrorReplies } from './workspace.ts';
/** How a judgement may use the clone in its folders. Nothing that it does there needs the user, or is kept. */
export interface ProjectAccess {
  /** Makes the clone when a tool is first called, so that a call which needs none pays for none. */
  cloneLate?(): Promise<void>;
  /** Lets it run any command, with this much open to its sandbox. Otherwise it can only read. */
  runsWith?: Access;
  onCommand?(command: string): void;
}

interface OpenProject extends AsyncDisposable {
  tools: Tool[];
  /** For the system prompt. Those of a clone that is made late come with the first result instead. */
  instructions?: string;
}

export async function openProject(
  deps: AgentDeps,
  team: Team,
  job: string,
  { cloneLate, runsWith, onCommand }: ProjectAccess,
  signal: AbortSignal,
): Promise<OpenProject> {
  const access = runsWith ? accessOf(team, runsWith) : { read: team.read };
  let opening: Promise<{ sandbox: Sandbox; spec: SandboxSpec; instructions: ProjectInstructions }> | undefined;
  let opened: Sandbox | undefined;
  let isToldInstructions = !cloneLate;

  function open(): NonNullable<typeof opening> {
    opening ??= Promise.try(async () => {
      await cloneLate?.();
      const spec = teamSandboxSpec(deps, team, { job, confined: deps.sandboxed, readOnly: !runsWith, ...access });
      const sandbox = await openSandbox(spec);
      opened = sandbox;
      return { sandbox, spec, instructions: await projectInstructions(async () => sandbox, spec.folders.workspace) };
    });
    return opening;
  }

  const shell = defineTool({
    name: 'bash',
    description: runsWith
      ? "Run a Bash command from the project's root, in a sandbox. There is no terminal and no input."
      : "Run a command that only reads, such as ls, rg, grep, find or git log, from the project's root.",
    input: { command: z.string() },
    onlyReads: !runsWith,
    async run({ command }) {
      const { sandbox, spec } = await open();
      if (!runsWith && !isReadOnly(command, spec))
        throw new Error('You can only read the project. Use a plain command such as ls, rg or cat.');
      onCommand?.(command);
      return describeResult(
        await sandbox.run({ command, timeoutMs: runsWith ? DELAYS.check : MINUTE, fresh: true, signal }),
      );
    },
  });

  function withInstructions(tool: Tool): Tool {
    return withErrorReplies({
      ...tool,
      async run(input) {
        const { instructions } = await open();
        const reply = await instructions.attachTo(tool).run(input);
        const text = paragraphs(reply.text, !isToldInstructions && instructions.opening);
        isToldInstructions = true;
        return { ...reply, text };
      },
    });
  }

  async function close(): Promise<void> {
    await Promise.allSettled([opening]);
    await opened?.[Symbol.asyncDispose]();
  }

  const tools = [shell, readTool({ files: async () => (await open()).sandbox })].map(withInstructions);
  const early = cloneLate ? undefined : await open().catch((error) => close().then(() => Promise.reject(error)));
  return { tools, instructions: early?.instructions.opening, [Symbol.asyncDispose]: close };
}
