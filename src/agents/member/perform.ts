import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { MINUTE } from '../../core/limits.ts';
import type { Task } from '../../core/tasks/record.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Action } from '../../core/values.ts';
import type { CommandResult } from '../../sandbox/run.ts';
import { readBounded } from '../../system/bounded-output.ts';
import { realPath } from '../../system/real-path.ts';
import type { ToolReply } from '../claude/conversation.ts';
import { paragraphs } from '../claude/prompt-text.ts';
import type { AgentDeps } from '../deps.ts';
import { changeFile, fileChange } from '../tools/files.ts';
import { describeResult } from '../tools/workspace.ts';
import { hintsFor } from './hints.ts';
import type { Command, TaskSandbox } from './task-sandbox.ts';

const FETCH_MS = MINUTE;

type Order = { team: Team; task: Task; action: Action };

/** Carries out an action that the user has approved, and gives the result as its member will read it. */
export async function perform(
  deps: AgentDeps,
  sandbox: TaskSandbox,
  order: Order,
  signal: AbortSignal,
): Promise<string> {
  const { action } = order;
  switch (action.kind) {
    case 'command':
      return describeCommand(await sandbox.run(action, order, signal), action, sandbox).text;
    case 'write':
      return writeElsewhere(action);
    case 'fetch':
      return fetchText(action.url, signal);
    case 'tool':
      return (await import('../claude/owner-tools.ts')).callOwnerTool(deps, action, signal);
    default:
      throw new Error(`A ${action.kind} is opened, not run.`);
  }
}

/** A command's result, with what to ask for if the sandbox was in its way. */
export function describeCommand(result: CommandResult, { sandboxed }: Command, { spec }: TaskSandbox): ToolReply {
  const reply = describeResult(result);
  const hints = sandboxed ? hintsFor(reply.isError ? result.output : '', spec, result.blockedHosts) : [];
  return { ...reply, text: [reply.text, ...hints].join('\n') };
}

/** The card showed the real path, which lies where no command in the sandbox can lay a link. */
function writeElsewhere({ tool, path, input }: Action & { kind: 'write' }): Promise<string> {
  if (realPath(path) !== path) throw new Error(`${path} has become a link since it was approved.`);
  const change = fileChange.parse({ tool, input: { ...JSON.parse(input), file_path: path } });
  return changeFile(
    {
      read: () => readFile(path).then((data) => ({ data, size: data.length })),
      async write(_, data) {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, data);
      },
    },
    change,
  );
}

/** A redirect is reported and not followed, since the user approved this address alone. */
async function fetchText(url: string, signal: AbortSignal): Promise<string> {
  const { status, headers, body } = await fetch(url, {
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(FETCH_MS)]),
  });
  const location = headers.get('location');
  return paragraphs(
    `HTTP ${status}${location ? `, moved to ${location}` : ''}`,
    body ? await readBounded(Readable.fromWeb(body)) : undefined,
  );
}
