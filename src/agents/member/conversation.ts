import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { HOUR, MINUTE } from '../../core/limits.ts';
import type { JobOf } from '../../core/ports.ts';
import { mirrorPrelude } from '../../sandbox/mirror-prelude.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import { bringAttachments } from '../claude/attachments.ts';
import { inherit } from '../claude/inherit.ts';
import type { Conversation } from '../claude/options.ts';
import { paragraphs, quote } from '../claude/quote.ts';
import { projectInstructions } from '../claude/workspace-files.ts';
import type { AgentDeps } from '../deps.ts';
import { MEMBER_PROMPT } from './prompts/system.ts';

/** An allow-list: Claude Code's other tools could reach other conversations, or act outside the gate. */
export const BUILT_IN_TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'WebFetch', 'WebSearch'];

/** Sets a member's desk out, and describes its conversation up to the tools that the run itself supplies. */
export async function prepareConversation(
  deps: AgentDeps,
  { team, task, run }: JobOf<'run'>,
  { folders, limits, env }: SandboxSpec,
): Promise<Conversation> {
  await Promise.all([folders.inbox, ...limits.writable].map((folder) => mkdir(folder, { recursive: true })));
  const beforeEachCommand = join(folders.inbox, '.prelude.sh');
  const earlierFiles = task.conversation.history.flatMap(({ body }) => (body.kind === 'user' ? body.files : []));
  const [instructions, { memory, ...inherited }] = await Promise.all([
    projectInstructions(folders.workspace),
    inherit(deps, folders),
    bringAttachments(folders, [...task.files, ...earlierFiles]),
    writeFile(beforeEachCommand, preludeOf(deps, limits.hosts)),
  ]);
  return {
    cwd: folders.workspace,
    provider: deps.provider,
    model: team.members.find(({ name }) => name === run.member)?.model ?? team.model ?? deps.model,
    system: {
      append: paragraphs(
        MEMBER_PROMPT,
        memory && `The user's own instructions:\n${quote('user_instructions', memory)}`,
        instructions,
      ),
    },
    lasting: true,
    resume: task.conversation.session,
    builtInTools: inherited.plugin ? [...BUILT_IN_TOOLS, 'Skill'] : BUILT_IN_TOOLS,
    // Routed without being offered, which would add their long descriptions to every request.
    aliases: { AskUserQuestion: 'mcp__team__ask', ExitPlanMode: 'mcp__team__propose' },
    inherited,
    env: {
      ...env,
      CLAUDE_ENV_FILE: beforeEachCommand,
      // The prelude is Bash, as checks are.
      CLAUDE_CODE_SHELL:
        env.PATH?.split(delimiter)
          .map((folder) => join(folder, 'bash'))
          .find(existsSync) ?? '/bin/bash',
      // An approval covers a command's text, so that text must mean the same whenever it runs.
      CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
      // A command in the background would be killed, unseen, when the member's turn ends.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // Nobody is watching, so a long build should be let finish.
      BASH_DEFAULT_TIMEOUT_MS: String(30 * MINUTE),
      BASH_MAX_TIMEOUT_MS: String(2 * HOUR),
    },
  };
}

/** Keeps the model's keys from a command outside the sandbox too, and lets one inside reach a local mirror. */
function preludeOf({ provider }: AgentDeps, hosts: string[]): string {
  return `unset ${provider.secretNames.join(' ')}\nif [ -n "$SANDBOX_RUNTIME" ]; then\n${mirrorPrelude(hosts)}fi\n`;
}
