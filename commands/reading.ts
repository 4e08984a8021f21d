import { ChannelType } from 'discord.js';
import { problemOf, refuse } from '../src/core/errors.ts';
import type { Receipt, UserEvent } from '../src/core/events.ts';
import { readTaskNumber, tidy } from '../src/core/parse-input.ts';
import { taskId } from '../src/core/tasks/queries.ts';
import type { Project, SettingsChange, Team } from '../src/core/teams/record.ts';
import { type Destination, permissionMode, type StoredFile } from '../src/core/values.ts';
import { missingPermissions } from '../src/discord/connection/application.ts';
import { withUploads } from '../src/discord/inbound/uploads.ts';
import type { Autocomplete, Call } from './subcommand.ts';

const NOTHING = /^(?:none|无|没有|-)$/i;
const TAKES_THREADS: (ChannelType | undefined)[] = [ChannelType.GuildText, ChannelType.GuildAnnouncement];

export function teamOf(call: Call | Autocomplete, task?: number): Promise<Team> {
  return call.team(call.interaction.options.getString('team'), task);
}

export function required({ interaction }: Call, name: string): string {
  return interaction.options.getString(name, true);
}

export function optional({ interaction }: Call, name: string): string | undefined {
  return interaction.options.getString(name) ?? undefined;
}

/** Discord cannot send an empty option, so a word such as "none" clears the value. */
export function clearable(call: Call, name: string): string | undefined {
  const typed = optional(call, name);
  return typed !== undefined && NOTHING.test(tidy(typed)) ? '' : typed;
}

export async function taskOf(call: Call): Promise<{ id: string; number: number }> {
  const number = readTaskNumber(required(call, 'task'));
  const team = await teamOf(call, number);
  return { id: taskId(team.id, number), number };
}

export async function projectOf(call: Call): Promise<Project | undefined> {
  const typed = optional(call, 'project');
  return typed?.trim() ? call.services.projects.resolve(typed) : undefined;
}

/** The settings that `create` and `settings` have in common. */
export function settingsOf(call: Call): SettingsChange {
  return {
    check: clearable(call, 'check'),
    model: clearable(call, 'model'),
    reviewer: clearable(call, 'reviewer'),
    permissions: permissionMode.optional().parse(optional(call, 'permissions')),
    budgetUsd: call.interaction.options.getNumber('budget') ?? undefined,
  };
}

/** Gives this channel as a team's destination. Refuses if the bot cannot work in it. */
export async function claimChannel(call: Call): Promise<Destination> {
  const { interaction, parentChannelId: channelId, language, services } = call;
  const { guildId, channel, appPermissions } = interaction;
  const parent = channel?.isThread() ? channel.parent : channel;
  if (!guildId || !TAKES_THREADS.includes(parent?.type)) refuse({ code: 'not-a-text-channel' });
  const missing = missingPermissions(appPermissions.bitfield);
  if (missing.length > 0) refuse({ code: 'missing-permissions', permissions: missing });

  // Sets the channel's cursor, so that messages from before its first team are never read as missed ones.
  if (!Object.values(services.engine.state().teams).some((team) => team.channelId === channelId)) {
    await services.engine.submit({ type: 'caught-up', channelId, messageId: interaction.id });
  }
  return { guildId, channelId, language };
}

export function submitWithFile(call: Call, eventOf: (files: StoredFile[]) => UserEvent): Promise<Receipt> {
  const { interaction, services } = call;
  const file = interaction.options.getAttachment('file');
  return withUploads(file ? [file] : [], services, (files) => services.engine.submit(eventOf(files)));
}

/** The one team that is meant or, where that is not clear, all of them, this channel's first. */
export async function teamsOf(call: Call): Promise<Team[]> {
  try {
    return [await teamOf(call)];
  } catch (error) {
    const isHere = ({ channelId }: Team): number => Number(channelId === call.parentChannelId);
    const teams = Object.values(call.services.engine.state().teams).sort((a, b) => isHere(b) - isHere(a));
    if (!teams[0] || !(problemOf(error, 'ambiguous-team') ?? problemOf(error, 'no-team'))) throw error;
    if (isHere(teams[0])) call.teamById(teams[0].id);
    return teams;
  }
}
