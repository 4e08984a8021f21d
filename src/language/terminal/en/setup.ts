export const setup = {
  needsTerminal:
    'The set-up asks questions, so it needs a terminal. Without one, copy .env.example to .env and edit it.',
  firstRun: 'There is no Discord token yet. What would you like to do?',
  chooseSetup: { label: 'Set up my own bot', hint: 'about five minutes' },
  chooseDemo: { label: 'Poll the demo', hint: 'needs no account' },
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
};
