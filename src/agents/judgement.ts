import { mkdir } from 'node:fs/promises';
import { UserError } from '../core/errors.ts';
import type { EventOf } from '../core/events.ts';
import { SECOND } from '../core/limits.ts';
import type { JobContext } from '../core/ports.ts';
import type { Team } from '../core/teams/record.ts';
import type { StoredFile } from '../core/values.ts';
import type { Conversation, Tool } from './claude/conversation.ts';
import { bringAttachments, paragraphs } from './claude/prompt-text.ts';
import type { AgentDeps } from './deps.ts';
import type { ProjectAccess } from './tools/project.ts';
import { openProject } from './tools/project.ts';
import { WORKSPACE_ALIASES, WORKSPACE_SERVER } from './tools/workspace.ts';

export interface Judgement extends Pick<Conversation, 'thinking' | 'effort' | 'model'> {
  team: Team;
  /** The id of the call's folders, which are removed afterwards. */
  job: string;
  system: string;
  prompt: string;
  timeoutMs: number;
  /** The bot's tools, by the name of their server. */
  servers?: Record<string, Tool[]>;
  /** Gives the model a shell and a reader on the clone that is in the call's folders. */
  project?: ProjectAccess;
  attachments?: StoredFile[];
  chargeTo?: Pick<EventOf<'spent'>, 'task' | 'plan' | 'outcome'>;
  /** Gets the turn's last words, masked. They are empty if a tool ended the turn. */
  onAnswer(text: string): Promise<unknown>;
}

/** One fresh conversation for one judgement. Throws if it fails or runs out of time, and the bot goes on without it. */
export async function runJudgement(
  deps: AgentDeps,
  call: Judgement,
  context: Pick<JobContext, 'submit' | 'signal'>,
): Promise<void> {
  const { team, timeoutMs, thinking, effort, model } = call;
  const folders = deps.paths.job(call.job);
  const deadline = new AbortController();
  const signal = AbortSignal.any([context.signal, deadline.signal]);
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => deps.clones.remove(call.job));
  cleanUp.defer(
    deps.clock.after(timeoutMs, () => deadline.abort(new UserError({ code: 'too-slow', seconds: timeoutMs / SECOND }))),
  );

  // Loaded late, so that connecting does not wait for the Agent SDK.
  const [{ runSingleTurn }] = await Promise.all([
    import('./claude/single-turn.ts'),
    mkdir(folders.workspace, { recursive: true }),
    bringAttachments(folders, call.attachments ?? []),
  ]);
  const project = call.project && cleanUp.use(await openProject(deps, team, call.job, call.project, signal));
  await runSingleTurn({
    conversation: {
      // Not the workspace, which a clone may yet replace.
      cwd: folders.root,
      ...{ env: deps.env, provider: deps.provider, model, thinking, effort },
      system: { replace: paragraphs(call.system, project?.instructions) },
      servers: { ...call.servers, ...(project && { [WORKSPACE_SERVER]: project.tools }) },
      aliases: project && WORKSPACE_ALIASES,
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
