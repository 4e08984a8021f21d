import { counted, listOf } from '../phrasing.ts';

import { workers } from './workers.ts';

export const terminal = {
  workers,
  help: {
    about: 'A Discord bot that leads teams of Claude Code agents.',
    settings: 'Settings come from the environment, or from .env in the working folder.',
    titles: {} as Record<string, string>,
    help: 'show help',
    version: 'print the version',
    start: 'run the bot',
    setup: 'make a bot on Discord and write .env, step by step',
    doctor: 'check Discord, the model, git and the sandbox',
    status: 'show the teams of the running bot',
    json: 'print JSON, for scripts',
    logs: "show the end of a member's log, or of every member's",
    follow: 'keep printing new lines',
    notify: "post a message in a team's channel",
    team: 'which team; needed if there are several',
    file: 'attach a file',
    assign: 'give a team a task',
    member: 'who does it; the first member free if left out',
    wip: "start from the checkout's uncommitted changes, which stay as they are",
    take: 'stop a task, save its work, and print how to carry it on in Claude Code',
    service: 'print a systemd or launchd unit that keeps the bot running',
  },
  control: {
    notRunning: (folder: string) =>
      `No bot is running on ${folder}. Start it, or set TEAMLEAD_DATA to the running bot's data folder. A worker cannot answer for it.`,
    noAnswer: (cause: string) => `The bot did not answer (${cause}). See its log, and restart it if it is stuck.`,
    otherVersion: 'The running bot is another version of teamlead. Restart it.',
    noTeams: 'There are no teams yet. Make one in Discord with /team create.',
    whichTeam: (known: string[]) => `There are several teams. Add --team with one of: ${listOf(known)}.`,
    notAFile: (path: string) => `${path} is not a file that can be read. Check the path after --file.`,
  },
  status: {
    waiting: 'Waiting for you in Discord:',
  },
  take: {
    stopped: (number: number) => `#${number} has stopped.`,
    saved: (number: number, branch: string) => `The work of #${number} is on ${branch}.`,
    nothingSaved: (number: number) => `#${number} has no unmerged work on a branch.`,
    onWorker: (name: string) => `Its conversation stays on ${name}, so Claude Code here starts afresh.`,
    workerAway: (name: string) =>
      `${name} does not answer, and may have newer changes. They are saved when it is back.`,
    stashAndCarryOn: 'To stash your uncommitted changes, and carry it on:',
    carryOn: 'To carry it on:',
  },
  service: {
    howToEnable: 'To run the bot as a service:',
    notInFile: (names: string[]) =>
      `A service does not see this shell's variables. Put these in .env: ${listOf(names)}`,
  },
  doctor: {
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

    gitHubWorks: (login: string) => `GitHub accepts the token of ${login}.`,
    noGitHubToken:
      'A project is on GitHub, and there is no token. To read issues and follow pull requests, set GH_TOKEN or run gh auth login.',
    gitHubClosed: (names: string[]) => `GitHub's token cannot read ${listOf(names)}. Give it access there.`,
    gitHubFails: (cause: string) => `GitHub did not accept the token (${cause}). Check GH_TOKEN and GITHUB_API_URL.`,

    gitWorks: (version: string) => `git ${version} is installed.`,
    noGit: (oldest: string) =>
      `git ${oldest} or later was not found. Install it (apt install git; on macOS, xcode-select --install).`,
    sandboxWorks: 'The sandbox works.',
    noSandbox: (
      { missing, detail }: { missing?: string; detail: string },
      effect = 'members will ask before their commands',
    ) =>
      `The sandbox cannot run, so ${effect}. ${
        missing
          ? `${missing} is not installed. Install ${missing === 'bwrap' ? 'bubblewrap' : 'it'} with your package manager.`
          : `On Linux, allow user namespaces (Ubuntu 24.04: sysctl kernel.apparmor_restrict_unprivileged_userns=0). (${detail})`
      }`,

    projects: (folder: string, count: number) => `${folder} holds ${counted(count, 'project')}.`,
    noProjects: (folder: string) =>
      `No sub-folder of ${folder} is a git repository. Set TEAMLEAD_PROJECTS to the folder above your repositories.`,
    projectsUnset: 'Teams cannot work on your repositories until TEAMLEAD_PROJECTS names the folder that holds them.',
  },
  settings: {
    noToken: (file: string, teamlead: string): string =>
      `DISCORD_TOKEN is not set. Run "${teamlead} setup", or put the bot's token in ${file} (see .env.example).`,
    unreadable: (file: string, cause: string): string => `${file} cannot be read (${cause}). Make it a readable file.`,
    invalid: (name: string, value: string | undefined, expected: string): string =>
      `${name}${value === undefined ? '' : ` is "${value}", but it`} must be ${expected}.`,
    whereToFix: (file: string): string => `Correct this in ${file}, or in the environment, which comes first.`,
    unknown: (name: string): string => `${name} is not a setting, so it is ignored. See .env.example for the names.`,
    dataUnusable: (folder: string, cause: string): string =>
      `The data folder ${folder} cannot be used (${cause}). Set TEAMLEAD_DATA to a folder for the bot alone.`,
    folderInUse: 'other programs depend on it',
    expected: {
      DISCORD_TOKEN: 'the token from the Bot page of the Discord developer portal, on one line with no spaces',
      DISCORD_API_URL: 'an http or https URL, such as https://discord.com/api',
      TEAMLEAD_PROJECTS: 'a folder that exists, whose sub-folders are your git repositories',
      TEAMLEAD_USERS: 'Discord user ids, separated by commas (Developer Mode, right-click a user, Copy User ID)',
      TEAMLEAD_ROLES: 'Discord role ids, separated by commas (Developer Mode, right-click a role, Copy Role ID)',
      TEAMLEAD_DATA: 'a folder, such as ~/.teamlead (under WSL, a Linux path)',
      TEAMLEAD_MAX_RUNNING: 'a whole number, 1 or more (0 for a bot that has TEAMLEAD_QUEUE_URL)',
      TEAMLEAD_QUEUE_URL: 'a redis or rediss URL with a password, such as redis://:PASSWORD@host:6379',
      TEAMLEAD_MODEL: 'a model alias or id, such as sonnet',
      TEAMLEAD_LEAD_MODEL: 'a model alias or id, such as haiku',
      TEAMLEAD_BUDGET_USD: 'an amount of dollars above 0, such as 25 or 7.50',
      TEAMLEAD_PERMISSIONS: 'strict, guarded or bypass',
      TEAMLEAD_INHERIT: 'any of memory, skills and mcp, separated by commas',
      TEAMLEAD_QUIET_HOURS: 'two different times of day, such as 23:00-08:00',
      TEAMLEAD_TRANSCRIBE_URL: 'the http or https URL of an OpenAI-compatible API, such as https://api.openai.com/v1',
      TEAMLEAD_TRANSCRIBE_KEY: "that service's key, on one line with no spaces",
      TEAMLEAD_TRANSCRIBE_MODEL: "one of that service's models, such as whisper-1",
      GH_TOKEN: 'a GitHub token, on one line with no spaces',
      GITHUB_API_URL: 'an http or https URL, such as https://api.github.com',
      HTTPS_PROXY: 'an http or https proxy, such as http://127.0.0.1:7890 (SOCKS is not supported)',
      NO_PROXY: 'host names, separated by commas',
      LOG_LEVEL: 'trace, debug, info, warn, error, fatal or silent',
    },
  },
  setup: {
    needsTerminal:
      'The set-up asks questions, so it needs a terminal. Without one, copy .env.example to .env and edit it.',
    firstRun: 'There is no Discord token yet. What would you like to do?',
    chooseSetup: { label: 'Set up my own bot', hint: 'about five minutes' },
    chooseDemo: { label: 'Watch the demo', hint: 'needs no account' },
    yes: 'Yes',
    no: 'No',
    cancelled: (teamlead: string) => `Stopped. What you have answered so far is saved; "${teamlead} setup" carries on.`,

    portalTitle: 'Make a bot on Discord',
    portalSteps: [
      '1. Open https://discord.com/developers/applications',
      '2. Choose New Application, and give it a name.',
      '3. On its Bot page, switch on Message Content Intent and save.',
      '4. On the same page, choose Reset Token and copy the token.',
    ],
    keepToken: 'A Discord token is already set. Keep it?',
    askToken: "Paste the bot's token",
    wrongToken: 'Discord rejected that token. Choose Reset Token on the Bot page, and paste the new one.',
    askingDiscord: 'Asking Discord',
    askProxy: 'If you need a proxy, give its address. Leave this empty to try again.',

    askingModel: 'Asking the model for one word',
    noKey: 'No model credentials were found.',
    askKey: 'Paste an Anthropic API key (console.anthropic.com), or leave this empty to set it later',
    askProjects: 'Which folder holds your git repositories? Leave this empty for none.',

    saved: (file: string) => `Saved in ${file}, which only you can read.`,
    shadowed: (name: string) => `${name} is also set in this shell, which comes before .env. Run: unset ${name}`,
    invite: 'Open this link to add the bot to your server:',
    invited: 'Added it? Run the checks now?',
    next: (start: string) => `Run "${start}", then type /team run in Discord.`,
  },
};
