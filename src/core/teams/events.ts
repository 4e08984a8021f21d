import type { Destination, FromUser, Language, PermissionMode, Words } from '../values.ts';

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
  base?: string;
  /** `base` is only what is checked out now, so the project is to have none of its own. */
  forgetsBase?: true;
  budgetUsd?: number;
  permissions?: PermissionMode;
  model?: string;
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
  | ({ type: 'one-off'; destination: Destination; project?: Project } & Words)
  | { type: 'add'; team: string; member: string; role?: string; model?: string }
  | { type: 'remove'; team: string; member: string }
  | { type: 'configure'; team: string; settings: SettingsChange }
  /** Removes a standing approval or a note, by its id. */
  | { type: 'forget'; team: string; item: string }
  | { type: 'delete'; team: string; force: boolean };

export type TeamEvent =
  | (FromUser & Command)
  | { type: 'offer-force'; team: string }
  | { type: 'team-closed'; team: string; branches: string[]; repository?: string };
