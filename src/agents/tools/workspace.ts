import type { CommandResult } from '../../sandbox/run.ts';
import { messageOf } from '../../system/errors.ts';
import type { Tool, ToolReply } from '../claude/conversation.ts';

/** The name of the server that offers the shell and the file tools. */
export const WORKSPACE_SERVER = 'workspace';

/** Models know these tools by Claude Code's names for its own. */
export const WORKSPACE_ALIASES = Object.fromEntries(
  ['Bash', 'Read', 'Write', 'Edit'].map((name) => [name, `mcp__${WORKSPACE_SERVER}__${name.toLowerCase()}`]),
);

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
