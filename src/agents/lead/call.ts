import { mkdir, rm } from 'node:fs/promises';
import { UserError } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { SECOND } from '../../core/limits.ts';
import type { JobContext } from '../../core/ports.ts';
import type { Team } from '../../core/teams/record.ts';
import type { StoredFile } from '../../core/values.ts';
import { sandboxSpecOf } from '../../sandbox/spec.ts';
import { bringAttachments } from '../claude/attachments.ts';
import type { Consent, Gate } from '../claude/options.ts';
import type { Tool } from '../claude/tools.ts';
import type { AgentDeps } from '../deps.ts';

export interface LeadCall {
  team: Team;
  /** Removed afterwards. Whatever is there is all that the lead can see of the project. */
  folders: string;
  system: string;
  prompt: string;
  model: string | undefined;
  thinking?: boolean;
  timeoutMs: number;
  tools?: Tool[];
  /** Gives the lead the reading tools, under a member's limits, and these attachments to read. */
  reads?: StoredFile[];
  chargeTo?: Pick<EventOf<'spent'>, 'task' | 'plan' | 'outcome'>;
  /** Gets the turn's last words, masked. They are empty if a tool ended the turn. */
  onAnswer(text: string): Promise<unknown>;
}

const READING_TOOLS = ['Read', 'Glob', 'Grep'];

/** The lead has no tool that acts, so nothing that it does needs the user. */
const READ_ONLY: Gate = {
  screen: async ({ name }) =>
    READING_TOOLS.includes(name) || name.startsWith('mcp__lead__') ? { allow: true } : refusal(),
  ask: async () => refusal(),
};

/** One fresh conversation for one judgement. Throws if it fails or runs out of time, and the bot goes on without it. */
export async function callLead(
  deps: AgentDeps,
  call: LeadCall,
  { submit, signal }: Pick<JobContext, 'submit' | 'signal'>,
): Promise<void> {
  const { team, tools, reads, timeoutMs } = call;
  const { folders, limits, env } = sandboxSpecOf(deps, team, call.folders);
  const deadline = new AbortController();
  const cancelDeadline = deps.clock.after(timeoutMs, () =>
    deadline.abort(new UserError({ code: 'lead-too-slow', seconds: timeoutMs / SECOND })),
  );
  try {
    // The Agent SDK is kept off the way to connecting.
    const [{ runSingleTurn }] = await Promise.all([
      import('../claude/single-turn.ts'),
      ...[folders.workspace, folders.tmp].map((folder) => mkdir(folder, { recursive: true })),
      bringAttachments(folders, reads ?? []),
    ]);
    await runSingleTurn({
      conversation: {
        cwd: folders.workspace,
        env,
        provider: deps.provider,
        model: call.model,
        thinking: call.thinking,
        system: { replace: call.system },
        server: tools && { name: 'lead', tools },
        builtInTools: reads && READING_TOOLS,
        containment: reads && { limits, sandboxed: false, gate: READ_ONLY },
      },
      prompt: call.prompt,
      signal: AbortSignal.any([signal, deadline.signal]),
      onSpent: (usd) =>
        void submit({ type: 'spent', team: team.id, usd, byLead: true, ...call.chargeTo }).catch((err) =>
          deps.logger.warn({ err }, 'spend not recorded'),
        ),
      onAnswer: async (text) => void (await call.onAnswer(deps.secrets.mask(text).trim())),
    });
  } finally {
    cancelDeadline();
    await rm(folders.root, { recursive: true, force: true });
  }
}

function refusal(): Consent {
  return { allow: false, reason: 'You can only read the project.' };
}
