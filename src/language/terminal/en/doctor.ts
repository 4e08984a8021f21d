import { counted, listOf } from '../../phrasing.ts';

export const doctor = {
  checking: 'Checking Discord, the model, git and the sandbox…',
  healthy: 'Ready to run.',
  unhealthy: (failures: number, teamlead: string) =>
    `${counted(failures, 'problem')} to fix. Then run "${teamlead} doctor" again.`,

  signedIn: (name: string) => `Discord accepts the token of ${name}.`,
  intentOn: 'The Message Content intent is on.',
  intentOff: (page: string) =>
    `The Message Content intent is off, so the bot cannot read what you write in a thread; Reply still works. Switch on Message Content Intent at ${page}`,
  endpointSet: (page: string) =>
    `Discord sends commands to a web address instead of the bot. Clear Interactions Endpoint URL at ${page}`,
  noServer: (link: string) => `The bot is in no server yet. Invite it: ${link}`,
  channelsUsable: (server: string, count: number) => `The bot can work in ${counted(count, 'channel')} of ${server}.`,
  noChannel: (server: string) => `${server} has no text channel. Make one for the bot to work in.`,
  permissionsMissing: (server: string, channels: string[], missing: string[]) =>
    `In ${listOf(channels)} of ${server} the bot lacks ${listOf(missing)}. To use it there, allow that for its role under Edit Channel, Permissions.`,

  modelWorks: 'The model answers.',
  noCredentials: 'No model credentials were found. Set ANTHROPIC_API_KEY in .env, then start the bot anew.',
  modelUnreachable:
    'The model is unreachable. Check the network and ANTHROPIC_BASE_URL; behind a proxy, set HTTPS_PROXY.',
  modelFails: (cause: string) =>
    `The model did not answer (${cause}). Check ANTHROPIC_API_KEY, and ANTHROPIC_BASE_URL and TEAMLEAD_MODEL if you set them.`,

  gitWorks: (version: string) => `git ${version} is installed.`,
  noGit: (oldest: string) =>
    `git ${oldest} or later was not found. Install it (apt install git; on macOS, xcode-select --install).`,
  sandboxWorks: 'The sandbox works.',
  noSandbox: ({ missing, detail }: { missing?: string; detail: string }) =>
    `The sandbox cannot run, so members will ask before their commands. ${
      missing
        ? `${missing} is not installed. Install bubblewrap, socat and ripgrep with your package manager.`
        : `On Linux, allow user namespaces (Ubuntu 24.04: sysctl kernel.apparmor_restrict_unprivileged_userns=0). (${detail})`
    }`,

  projects: (folder: string, count: number) => `${folder} holds ${counted(count, 'project')}.`,
  noProjects: (folder: string) =>
    `No sub-folder of ${folder} is a git repository. Set TEAMLEAD_PROJECTS to the folder above your repositories.`,
  projectsUnset: 'Teams cannot work on your repositories until TEAMLEAD_PROJECTS names the folder that holds them.',
};
