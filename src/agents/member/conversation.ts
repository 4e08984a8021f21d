import type { JobOf } from '../../core/ports.ts';
import type { JobFolders } from '../../system/paths.ts';
import type { Conversation } from '../claude/conversation.ts';
import { inherit } from '../claude/inherit.ts';
import { bringAttachments, paragraphs, quote } from '../claude/prompt-text.ts';
import type { AgentDeps } from '../deps.ts';
import { WORKSPACE_ALIASES } from '../tools/workspace.ts';
import { MEMBER_PROMPT } from './prompts/brief.ts';

/** Claude Code's other tools would act outside the sandbox, or could reach other conversations. */
const BUILT_IN_TOOLS = ['WebFetch', 'WebSearch'];

/** Lays out a member's attachments and skills, and describes its conversation, all but the tools that the run supplies. */
export async function prepareConversation(
  deps: AgentDeps,
  { team, task, model }: JobOf<'run'>,
  folders: JobFolders,
  instructions: string,
): Promise<Conversation> {
  const earlierFiles = task.conversation.history.flatMap(({ body }) => (body.kind === 'user' ? body.files : []));
  const [{ memory, ...inherited }] = await Promise.all([
    inherit(deps, folders),
    bringAttachments(folders, [...task.files, ...earlierFiles]),
  ]);

  return {
    cwd: folders.workspace,
    env: deps.env,
    provider: deps.provider,
    model: model ?? deps.model,
    effort: team.effort,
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
    // The last two are routed without being offered, which would add their long descriptions to every request.
    aliases: { ...WORKSPACE_ALIASES, AskUserQuestion: 'mcp__team__ask', ExitPlanMode: 'mcp__team__propose' },
    inherited,
  };
}
