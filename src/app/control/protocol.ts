import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { entry } from '../../core/inbox/record.ts';
import { taskStateKind } from '../../core/tasks/record.ts';
import { language, modelTrouble, permissionMode } from '../../core/values.ts';

export const query = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('status') }),
  z.object({ ask: z.literal('logs'), team: z.string(), member: z.string().optional() }),
  z.object({
    ask: z.literal('assign'),
    text: z.string(),
    team: z.string().optional(),
    member: z.string().optional(),
    wip: z.boolean().optional(),
  }),
  z.object({ ask: z.literal('take'), team: z.string(), task: z.string() }),
  /** `file` is an absolute path. */
  z.object({ ask: z.literal('notify'), text: z.string(), team: z.string().optional(), file: z.string().optional() }),
]);
export type Query = z.infer<typeof query>;

/** A refusal is worded in `language`. */
export const controlRequest = z.object({ query, language });

const teamStatus = z.object({
  name: z.string(),
  project: z.string().optional(),
  base: z.string(),
  permissions: permissionMode,
  state: z.enum(['active', 'paused', 'over-budget', 'closing']),
  spentUsd: z.number(),
  budgetUsd: z.number(),
  done: z.number(),
  members: z.array(z.object({ name: z.string(), role: z.string().optional(), task: z.number().optional() })),
  tasks: z.array(
    z.object({
      number: z.number(),
      title: z.string(),
      state: taskStateKind,
      member: z.string().optional(),
      step: z.string().optional(),
      usd: z.number(),
    }),
  ),
  decisions: z.array(z.object({ kind: z.string(), task: z.number().optional() })),
  /** The team's part of the inbox: its decisions, unmerged results and the rest. */
  waiting: z.array(entry.pick({ kind: true, tasks: true, subject: true })),
});
export type TeamStatus = z.infer<typeof teamStatus>;

const machineStatus = z.object({
  name: z.string(),
  status: z.enum(['up', 'silent', 'lost', 'model-trouble']),
  running: z.number(),
  slots: z.number(),
  heardAt: z.number().optional(),
});
export type MachineStatus = z.infer<typeof machineStatus>;

/** Scripts read this, through `teamlead status --json`. */
export const statusAnswer = z.object({
  sandbox: z.boolean(),
  credentials: z.boolean(),
  modelTrouble: modelTrouble.optional(),
  /** Unset for a bot that takes no workers. */
  machines: z.array(machineStatus).optional(),
  teams: z.array(teamStatus),
});
export type Status = z.infer<typeof statusAnswer>;

export const logsAnswer = z.object({ files: z.tuple([z.string()], z.string()) });

export const assignAnswer = z.object({ sentences: z.array(z.string()) });

export const takeAnswer = z.object({
  number: z.number(),
  wasStopped: z.boolean(),
  /** The worker that it ran on, which has its conversation. */
  worker: z.object({ name: z.string(), isAway: z.boolean() }).optional(),
  repository: z.string(),
  hasUncommitted: z.boolean(),
  /** Unset if the task has changed nothing. */
  branch: z.string().optional(),
  /** The file that holds its conversation. */
  conversation: z.string().optional(),
});
export type Taken = z.infer<typeof takeAnswer>;

export const refusedAnswer = z.object({ refused: z.string() });

/**
 * A socket's address holds only about 100 bytes, and a data folder's path can be longer. So this changes into the
 * folder and gives `open` only the file's name. `open` must bind or connect before it returns.
 */
export function withShortPath<T>(socket: string, open: (path: string) => T): T {
  const workingFolder = process.cwd();
  process.chdir(dirname(socket));
  try {
    return open(basename(socket));
  } finally {
    process.chdir(workingFolder);
  }
}
