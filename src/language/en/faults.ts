export interface ConnectionFacts {
  detail?: string;
  apiUrl?: string;
}

const PORTAL = 'https://discord.com/developers/applications';

/** What can go wrong on the machine: in a repository, in a call to the lead, in the store, or on the way to Discord. */
export const faults = {
  projectGone: (path: string) => `The project is no longer at ${path}. Put it back, or make a new team.`,
  baseGone: (base: string) => `The base branch "${base}" no longer exists. Choose another with /team settings base.`,
  unrelated: (base: string) => `The work shares no history with "${base}". Check /team settings base.`,
  workspaceGone: "The task's workspace is gone. Retry the task to get a new one.",
  setupFailed: (command: string, output: string) =>
    `The setup command \`${command}\` failed. Change it with /team settings setup, then retry.\n${output}`,
  copyMissing: (path: string) =>
    `"${path}" cannot be copied: it is not in the project. Put that right, or change /team settings copy.`,
  copyBehindLink: (path: string) =>
    `"${path}" cannot be copied: it lies behind a symlink in the workspace. Put that right, or change /team settings copy.`,
  checkedOut: (branch: string, path: string) => `${branch} is checked out in ${path}. Switch to another branch there.`,
  changesFilter: (script: string) => `The work changes ${script}, which your git runs as a filter. Merge it by hand.`,
  noRemote: 'The project has no remote. Add one with `git remote add`, then tap again.',

  leadTooSlow: (seconds: number) => `The lead took over ${seconds} s.`,
  model: {
    credentials: 'The model credentials are missing or wrong. Set ANTHROPIC_API_KEY in .env and restart the bot.',
    credit: 'The model account is out of credit. Add some, then try again.',
    limit: 'The model is at its usage limit. Try again later.',
    outage: 'The model is unreachable. Try again later.',
  },
  noPlan: 'The lead proposed no plan.',

  storeInUse: (path: string) =>
    `Another teamlead is running on ${path}. Stop it first, or give this one its own TEAMLEAD_DATA.`,
  storeUnwritable: (path: string, cause: string) =>
    `Cannot write ${path} (${cause}). Check that the disk has room and that the folder is writable.`,
  storeDamaged: (path: string, cause: string) =>
    `${path} is damaged (${cause}). It was left as it is. Restore it from a backup, or move it away to start afresh.`,
  storeForeign: (path: string) =>
    `${path} is not a teamlead database. It was left as it is. Move it away, or choose another TEAMLEAD_DATA.`,
  storeNewer: (path: string, format: number, readable: number) =>
    `${path} was written by a newer teamlead (format ${format}; this one reads ${readable}). It was left as it is. Upgrade teamlead.`,

  discord: {
    token: () =>
      `Discord rejected the token. Open ${PORTAL}, choose Bot, then Reset Token, and set DISCORD_TOKEN to the new one.`,
    intent: () =>
      `Discord refused the Message Content intent. Open ${PORTAL}, choose Bot and switch on Message Content Intent, or start again to run without it.`,
    unreachable: ({ apiUrl, detail }: ConnectionFacts) =>
      `Discord is unreachable at ${apiUrl} (${detail}). Check the network and DISCORD_API_URL; behind a proxy, set HTTPS_PROXY.`,
    refused: ({ apiUrl, detail }: ConnectionFacts) =>
      `Discord refused the bot (${detail}). Check that DISCORD_API_URL (${apiUrl}) is Discord's API and that DISCORD_TOKEN is a bot's token.`,
    closed: ({ detail }: ConnectionFacts) => `Discord closed the gateway for good (code ${detail}). Update teamlead.`,
  },
};
