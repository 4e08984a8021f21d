export const settings = {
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
    TEAMLEAD_MAX_RUNNING: 'a whole number, 1 or more',
    TEAMLEAD_MODEL: 'a model alias or id, such as sonnet',
    TEAMLEAD_LEAD_MODEL: 'a model alias or id, such as haiku',
    TEAMLEAD_BUDGET_USD: 'an amount of dollars above 0, such as 25 or 7.50',
    TEAMLEAD_PERMISSIONS: 'strict, guarded or bypass',
    TEAMLEAD_INHERIT: 'any of memory, skills and mcp, separated by commas',
    HTTPS_PROXY: 'an http or https proxy, such as http://127.0.0.1:7890 (SOCKS is not supported)',
    NO_PROXY: 'host names, separated by commas',
    LOG_LEVEL: 'trace, debug, info, warn, error, fatal or silent',
  },
};
