import { mkdir, rm } from 'node:fs/promises';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { MINUTE, SECOND } from '../../core/limits.ts';
import type { JobContext } from '../../core/ports.ts';
import type { Team } from '../../core/teams/record.ts';
import type { StoredFile } from '../../core/values.ts';
import { isReadOnly } from '../../sandbox/read-only.ts';
import { openSandbox, type Sandbox } from '../../sandbox/sandbox.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import { teamSandboxSpec } from '../../sandbox/team-spec.ts';
import { type Conversation, defineTool, type Tool } from '../claude/conversation.ts';
import { bringAttachments, paragraphs } from '../claude/prompt-text.ts';
import type { AgentDeps } from '../deps.ts';
import { projectInstructions } from '../instructions/project.ts';
import { readTool } from '../tools/files.ts';
import { describeResult, WORKSPACE_ALIASES, WORKSPACE_SERVER, withErrorReplies } from '../tools/workspace.ts';

export interface LeadCall extends Pick<Conversation, 'thinking' | 'effort'> {
  team: Team;
  /** The id of the call's folders, which are removed afterwards. The lead sees only as much of the project as is there. */
  job: string;
  system: string;
  prompt: string;
  model: string | undefined;
  timeoutMs: number;
  tools?: Tool[];
  /** Gives the lead a read-only sandbox, with the project's instructions and these attachments. */
  reads?: StoredFile[];
  chargeTo?: Pick<EventOf<'spent'>, 'task' | 'plan' | 'outcome'>;
  /** Gets the turn's last words, masked. They are empty if a tool ended the turn. */
  onAnswer(text: string): Promise<unknown>;
}

/** One fresh conversation for one judgement. Throws if it fails or runs out of time, and the bot goes on without it. */
export async function callLead(
  deps: AgentDeps,
  call: LeadCall,
  context: Pick<JobContext, 'submit' | 'signal'>,
): Promise<void> {
  const { team, tools, reads, timeoutMs } = call;
  const folders = deps.paths.job(call.job);
  const deadline = new AbortController();
  const signal = AbortSignal.any([context.signal, deadline.signal]);
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => rm(folders.root, { recursive: true, force: true }));
  cleanUp.defer(
    deps.clock.after(timeoutMs, () =>
      deadline.abort(new UserError({ code: 'lead-too-slow', seconds: timeoutMs / SECOND })),
    ),
  );

  // Loaded late, so that connecting does not wait for the Agent SDK.
  const [{ runSingleTurn }] = await Promise.all([
    import('../claude/single-turn.ts'),
    mkdir(folders.workspace, { recursive: true }),
    bringAttachments(folders, reads ?? []),
  ]);
  const spec =
    reads && teamSandboxSpec(deps, team, { job: call.job, confined: deps.sandboxed, readOnly: true, read: team.read });
  const sandbox = spec && cleanUp.use(await openSandbox(spec));
  const instructions = sandbox && (await projectInstructions(async () => sandbox, folders.workspace));
  await runSingleTurn({
    conversation: {
      cwd: folders.workspace,
      env: deps.env,
      provider: deps.provider,
      model: call.model,
      thinking: call.thinking,
      effort: call.effort,
      system: { replace: paragraphs(call.system, instructions?.opening) },
      servers: {
        ...(tools && { lead: tools }),
        ...(instructions && { [WORKSPACE_SERVER]: readingTools(sandbox, spec, signal).map(instructions.attachTo) }),
      },
      aliases: sandbox && WORKSPACE_ALIASES,
    },
    prompt: call.prompt,
    signal,
    onSpend: (event) =>
      void context
        .submit(
          event.type === 'spent'
            ? { ...event, team: team.id, byLead: true, ...call.chargeTo }
            : { ...event, team: team.id, detail: deps.secrets.mask(event.detail) },
        )
        .catch((err) => deps.logger.warn({ err }, 'spend not recorded')),
    onAnswer: async (text) => void (await call.onAnswer(deps.secrets.mask(text).trim())),
  });
}

/** The lead runs none of the project's code, so nothing that it does needs the user. */
function readingTools(sandbox: Sandbox, spec: SandboxSpec, signal: AbortSignal): Tool[] {
  const shell = defineTool({
    name: 'bash',
    description: "Run a command that only reads, such as ls, rg, grep, find or git log, from the project's root.",
    input: { command: z.string() },
    onlyReads: true,
    async run({ command }) {
      if (!isReadOnly(command, spec))
        throw new Error('You can only read the project. Use a plain command such as ls, rg or cat.');
      return describeResult(await sandbox.run({ command, timeoutMs: MINUTE, fresh: true, signal }));
    },
  });
  return [shell, readTool({ files: async () => sandbox })].map((tool) => withErrorReplies(tool));
}
