import { terminalWords } from '../language/terminal/index.ts';

/** All that the terminal says, in the language of the system's locale. */
export const words = terminalWords(process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG);
