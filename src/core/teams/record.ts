import { z } from 'zod';
import { spend } from '../budget/record.ts';
import { baseCheck, checkStatus } from '../checks/record.ts';
import { message } from '../runs/record.ts';
import type { Effort } from '../values.ts';
import {
  type Destination,
  effort,
  type FromUser,
  type Language,
  language,
  leftOn,
  type PermissionMode,
  permissionMode,
  scope,
  user,
  type Variable,
  variable,
  type Words,
} from '../values.ts';

const member = z.object({
  name: z.string(),
  role: z.string().optional(),
  model: z.string().optional(),
  /** Where its tasks run, unless they name a machine themselves. */
  machine: z.string().optional(),
  /** What teammates sent while this member had no task. */
  mail: z.array(message),
});
export type Member = z.infer<typeof member>;

/** Keyed by the project's path: the next team on it starts with these. */
export const projectSettings = z.object({
  base: z.string().optional(),
  check: z.string().optional(),
  setup: z.string().optional(),
  copy: z.array(z.string()),
  /** What the owner has opened to the sandbox: ports of this machine, folders to read, and variables. */
  ports: z.array(z.number()),
  read: z.array(z.string()),
  env: z.array(variable),
  /** The setup and check, one to a line, that the user has let run outside the sandbox. */
  allowedOutside: z.string().optional(),
});
export type ProjectSettings = z.infer<typeof projectSettings>;

export function noProjectSettings(): ProjectSettings {
  return { copy: [], ports: [], read: [], env: [] };
}

export const titledTask = z.object({ number: z.number(), title: z.string() });

export const taskReport = z.object({
  number: z.number(),
  title: z.string(),
  member: z.string().optional(),
  summary: z.string(),
  /** The reviewer's objection, if the user took the work all the same. */
  overruled: z.object({ by: z.string(), findings: z.array(z.string()) }).optional(),
});
export type TaskReport = z.infer<typeof taskReport>;

/** Why tasks do not start from the base's upstream. `detail` names the upstream, or has git's words. */
export const upstreamProblem = z.object({ kind: z.enum(['diverged', 'unreachable']), detail: z.string() });
export type UpstreamProblem = z.infer<typeof upstreamProblem>;

export const team = z.object({
  id: z.string(),
  name: z.string(),
  /** Made by `/team run`, not by `/team create`. */
  implicit: z.boolean(),
  guildId: z.string(),
  channelId: z.string(),
  creator: user,
  language,
  description: z.string().optional(),
  /** Without one, the team works in a repository of the bot's own. */
  project: z.object({ name: z.string(), path: z.string() }).optional(),
  ...projectSettings.shape,
  base: z.string(),
  baseCheck,
  /** The problem that the user has been told of, and the post that told them. */
  upstream: z.object({ kind: upstreamProblem.shape.kind, post: z.string() }).optional(),
  permissions: permissionMode,
  model: z.string().optional(),
  effort: effort.optional(),
  budgetUsd: z.number(),
  members: z.array(member),
  /** The member who reviews the others' work, and takes a task only by name. */
  reviewer: z.string().optional(),
  notes: z.array(z.object({ id: z.string(), text: z.string() })),
  approvals: z.array(z.object({ id: z.string(), scope, by: user })),
  spend,
  paused: z.enum(['user', 'budget', 'spend-unknown']).optional(),
  closing: z
    .object({
      by: user,
      since: z.number(),
      forceOffered: z.boolean(),
      lastWords: z.array(taskReport),
      /** Tasks that were in a `wait`: their remote jobs may still be running. */
      inWait: z.array(z.number()),
      /** The tasks that were still open. */
      unfinished: z.array(titledTask).optional(),
    })
    .optional(),
  /** The newest card with a button that needs the team. Each such card names the one before it. */
  lastCard: z.string().optional(),
  taskCount: z.number(),
  doneCount: z.number(),
  /** Cancelled tasks whose last changes may be only on a worker that is lost. */
  leftOn: z.array(leftOn).optional(),
  /** The results that the user has put away, each with the numbers of its own tasks. */
  discarded: z.array(z.object({ outcome: z.string(), tasks: z.array(z.number()) })).optional(),

  // The lead's memory. Each list keeps only its newest entries, so that a team's age costs nothing.
  recent: z.array(
    taskReport.extend({ state: z.enum(['done', 'cancelled']), check: checkStatus.optional(), unmerged: z.boolean() }),
  ),
  answers: z.array(z.object({ question: z.string(), answer: z.string() })),
  talkHistory: z.array(z.object({ user: z.string(), lead: z.string() })),
  /** Tasks finished since the team was last idle, for the outcome that sums them up. */
  batch: z.object({ count: z.number(), usd: z.number(), reports: z.array(taskReport), askedBy: user }).optional(),
});
export type Team = z.infer<typeof team>;

/** `branch` is the one checked out; unset on a detached HEAD. */
export interface Project {
  name: string;
  path: string;
  branch?: string;
}

/** A field left out stays as it is; an empty one is cleared. */
export interface SettingsChange {
  check?: string;
  setup?: string;
  copy?: string[];
  ports?: number[];
  read?: string[];
  env?: Variable[];
  base?: string;
  /** `base` is only what is checked out now, so the project is to have none of its own. */
  forgetsBase?: true;
  /** With `base`: the branches that the project has now. */
  branches?: string[];
  budgetUsd?: number;
  permissions?: PermissionMode;
  model?: string;
  effort?: Effort | '';
  reviewer?: string;
  language?: Language;
}

type Command =
  | {
      type: 'create';
      destination: Destination;
      name: string;
      members?: string;
      description?: string;
      project?: Project;
      settings: SettingsChange;
    }
  /** `/team run`: a task for the channel's implicit team, which is made on first use. */
  | ({ type: 'one-off'; destination: Destination; project?: Project; machine?: string } & Words)
  | { type: 'add'; team: string; member: string; role?: string; model?: string; machine?: string }
  | { type: 'remove'; team: string; member: string }
  | { type: 'configure'; team: string; settings: SettingsChange }
  /** Removes a standing approval, a note or a schedule, by its id. */
  | { type: 'forget'; team: string; item: string }
  | { type: 'delete'; team: string; force: boolean };

export type TeamEvent =
  | (FromUser & Command)
  | { type: 'base-fetched'; team: string; base: string; problem?: UpstreamProblem }
  | { type: 'offer-force'; team: string }
  | { type: 'team-closed'; team: string; branches: string[]; repository?: string };
