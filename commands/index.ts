import { SlashCommandBuilder } from '@discordjs/builders';
import { InteractionContextType } from 'discord.js';
import { refuse } from '../src/core/errors.ts';
import type { Commands } from '../src/discord/inbound/context.ts';
import { add } from './add.ts';
import { assign } from './assign.ts';
import { cancel } from './cancel.ts';
import { create } from './create.ts';
import { deleteTeam } from './delete.ts';
import { inbox } from './inbox.ts';
import { logs } from './logs.ts';
import { pause } from './pause.ts';
import { plan } from './plan.ts';
import { remove } from './remove.ts';
import { resume } from './resume.ts';
import { retry } from './retry.ts';
import { run } from './run.ts';
import { say } from './say.ts';
import { schedule } from './schedule.ts';
import { settings } from './settings.ts';
import { status } from './status.ts';
import { type Autocomplete, build, type Call, described, type Subcommand } from './subcommand.ts';

const SUBCOMMANDS = [
  create,
  assign,
  plan,
  run,
  schedule,
  say,
  inbox,
  status,
  logs,
  cancel,
  retry,
  pause,
  resume,
  add,
  remove,
  settings,
  deleteTeam,
];

const team = described(new SlashCommandBuilder(), 'team', (words) => words.team).setContexts(
  InteractionContextType.Guild,
);
for (const subcommand of SUBCOMMANDS) team.addSubcommand(build(subcommand));

export const commands: Commands = {
  definition: team.toJSON(),
  run: async (call) => subcommandOf(call).run(call),
  async suggest(request) {
    const focused = request.interaction.options.getFocused(true);
    const option = subcommandOf(request).options.find(({ name }) => name === focused.name);
    return (await option?.suggest?.(request)) ?? [];
  },
};

function subcommandOf({ interaction }: Call | Autocomplete): Subcommand {
  const typed = interaction.options.getSubcommand(false);
  return SUBCOMMANDS.find(({ name }) => name === typed) ?? refuse({ code: 'unknown-command' });
}
