/** How this install is started. */
export interface Launch {
  command: string[];
  workingFolder: string;
  /** A service manager's own is too short for members to find the owner's tools. */
  searchPath: string;
  home: string;
}

export interface Unit {
  text: string;
  /** Shell commands that install and start it, given the one that prints it. */
  enable(print: string): string[];
}

/** Discord resets the token of a bot that logs in 1000 times in a day. At this pace a crash loop reaches 720. */
export const RESTART_SECONDS = 120;
