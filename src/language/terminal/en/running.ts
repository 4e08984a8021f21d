import { listOf } from '../../phrasing.ts';

export const running = {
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
    service: 'print a systemd or launchd unit that keeps the bot running',
  },
  control: {
    notRunning: (folder: string) =>
      `No bot is running on ${folder}. Start it, or set TEAMLEAD_DATA to the running bot's data folder.`,
    noAnswer: (cause: string) => `The bot did not answer (${cause}). See its log, and restart it if it is stuck.`,
    otherVersion: 'The running bot is another version of teamlead. Restart it.',
    noTeams: 'There are no teams yet. Make one in Discord with /team create.',
    whichTeam: (known: string[]) => `There are several teams. Add --team with one of: ${listOf(known)}.`,
    notAFile: (path: string) => `${path} is not a file that can be read. Check the path after --file.`,
  },
  status: {
    decisions: (count: number) => `Decisions waiting in Discord: ${count}`,
  },
  service: {
    howToEnable: 'To run the bot as a service:',
    notInFile: (names: string[]) =>
      `A service does not see this shell's variables. Put these in .env: ${listOf(names)}`,
  },
};
