import type { SandboxFiles } from '../../sandbox/files.ts';
import type { CommandResult } from '../../sandbox/run.ts';
import { messageOf } from '../../system/errors.ts';
import type { Tool, ToolReply } from '../claude/conversation.ts';
import { paragraphs, quote } from '../claude/prompt-text.ts';

/** The name of the server that offers the shell and the file tools. */
export const WORKSPACE_SERVER = 'workspace';

/** Models know these tools by Claude Code's names for its own. */
export const WORKSPACE_ALIASES = Object.fromEntries(
  ['Bash', 'Read', 'Write', 'Edit'].map((name) => [name, `mcp__${WORKSPACE_SERVER}__${name.toLowerCase()}`]),
);

const INSTRUCTION_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const INSTRUCTION_BYTES = 100_000;

/** Claude Code would load these together with the repository's settings, which are not to be trusted. */
export async function projectInstructions(files: SandboxFiles): Promise<string> {
  const read = async (path: string): Promise<string> => {
    const { data, size } = await files.read(path, INSTRUCTION_BYTES);
    const text = new TextDecoder().decode(data).trim();
    return size > INSTRUCTION_BYTES ? `${text}\n(The rest is in ${path}.)` : text;
  };
  const text = paragraphs(...new Set(await Promise.all(INSTRUCTION_FILES.map((path) => read(path).catch(() => '')))));
  return (
    text &&
    `The project's instructions. Read any file that they refer to as @path.\n${quote('project_instructions', text)}`
  );
}

export function describeResult({ exitCode, timedOut, output, outputFile, job }: CommandResult): ToolReply {
  if (job) return { text: `Started in the background as process ${job.pid}. Its output goes to ${outputFile}` };
  const lines = [
    output || (exitCode === 0 && '(no output)'),
    outputFile && `[The whole output is in ${outputFile}]`,
    timedOut
      ? '[Stopped at its time limit]'
      : exitCode !== 0 && (exitCode === undefined ? '[Stopped]' : `[Exit code ${exitCode}]`),
  ];
  return { text: lines.filter(Boolean).join('\n'), isError: exitCode !== 0 };
}

/** Turns what a tool throws into a result that the model can act on. */
export function withErrorReplies(tool: Tool, explain: (error: unknown) => string = messageOf): Tool {
  return { ...tool, run: (input) => tool.run(input).catch((error) => ({ text: explain(error), isError: true })) };
}
