import type { Fault } from '../../core/errors.ts';
import type { ModelTrouble } from '../../core/values.ts';
import { listOf, type Phrases } from '../phrasing.ts';
import { replies } from './replies.ts';

const PORTAL = 'https://discord.com/developers/applications';

const MODEL_TROUBLE: Record<ModelTrouble, string> = {
  credentials: 'The model credentials are missing or wrong. Set ANTHROPIC_API_KEY in .env and restart the bot.',
  credit: 'The model account is out of credit. Add some, then try again.',
  refused: "The model's provider refuses requests:",
  limit: 'The model is at its usage limit. Try again later.',
  outage: 'The model is unreachable. Try again later.',
};

export const faults: Phrases<Fault, 'code'> = {
  'project-gone': ({ path }) => `The project is no longer at ${path}. Put it back, or make a new team.`,
  'base-gone': ({ base }) => `The base branch "${base}" no longer exists. Choose another with /team settings base.`,
  'unrelated-history': ({ base }) => `The work shares no history with "${base}". Check /team settings base.`,
  'workspace-gone': () => "The task's workspace is gone. Retry the task to get a new one.",
  'copy-missing': ({ path }) =>
    `"${path}" cannot be copied: it is not in the project. Put that right, or change /team settings copy.`,
  'copy-behind-link': ({ path }) =>
    `"${path}" cannot be copied: it lies behind a symlink in the workspace. Put that right, or change /team settings copy.`,
  'checked-out': ({ branch, path }) => `${branch} is checked out in ${path}. Switch to another branch there.`,
  'changes-filter': ({ path }) => `The work changes ${path}, which your git runs as a filter. Merge it by hand.`,
  'branch-moved': ({ branch }) => `The remote's ${branch} has commits that this work lacks, and I never push by force.`,
  'no-remote': () => 'The project has no remote. Add one with `git remote add`, then tap again.',

  'too-slow': ({ seconds }) => `The model took over ${seconds} s.`,
  'model-unavailable': ({ trouble, detail }) => MODEL_TROUBLE[trouble] + (trouble === 'refused' ? ` ${detail}` : ''),
  'no-verdict': () => 'The reviewer gave no verdict.',
  'no-plan': () => 'The lead proposed no plan.',

  'store-in-use': ({ path }) =>
    `Another teamlead is running on ${path}. Stop it first, or give this one its own TEAMLEAD_DATA.`,
  'store-unwritable': ({ path, detail }) =>
    `Cannot write ${path} (${detail}). Check that the disk has room and that the folder is writable.`,
  'store-damaged': ({ path, detail }) =>
    `${path} is damaged (${detail}). It was left as it is. Restore it from a backup, or move it away to start afresh.`,
  'store-foreign': ({ path }) =>
    `${path} is not a teamlead database. It was left as it is. Move it away, or choose another TEAMLEAD_DATA.`,
  'store-newer': ({ path, format, readable }) =>
    `${path} was written by a newer teamlead (format ${format}; this one reads ${readable}). It was left as it is. Upgrade teamlead.`,

  'discord-token': () =>
    `Discord rejected the token. Open ${PORTAL}, choose Bot, then Reset Token, and set DISCORD_TOKEN to the new one.`,
  'discord-intent': () =>
    `Discord refused the Message Content intent. Open ${PORTAL}, choose Bot and switch on Message Content Intent, or start again to run without it.`,
  'discord-unreachable': ({ apiUrl, detail }) =>
    `Discord is unreachable at ${apiUrl} (${detail}). Check the network and DISCORD_API_URL; behind a proxy, set HTTPS_PROXY.`,
  'discord-refused': ({ apiUrl, detail }) =>
    `Discord refused the bot (${detail}). Check that DISCORD_API_URL (${apiUrl}) is Discord's API and that DISCORD_TOKEN is a bot's token.`,
  'discord-closed': ({ closeCode }) => `Discord closed the gateway for good (code ${closeCode}). Update teamlead.`,
  'unknown-command': () => 'That command is out of date. Reload Discord, then try again.',
  'link-unreadable': ({ number, detail }) =>
    `Nothing was started, since GitHub did not give me issue or pull request ${number}: ${detail}`,
  'download-failed': ({ name }) => `${name} could not be downloaded, so nothing was passed on. Send it again.`,
  'unreadable-message': () =>
    'I cannot read that message. Tap Reply on a card or mention me; or switch on Message Content Intent in the Developer Portal and restart me.',
  'not-a-text-channel': () => 'I cannot open threads here. Use a text channel of a server.',
  'missing-permissions': ({ permissions }) =>
    `I lack these permissions here: ${listOf(permissions.map((name) => replies.permissions[name]))}. Grant them in the channel's settings, or use another channel.`,
};
