import { en, type TerminalWords } from './en.ts';
import { zh } from './zh.ts';

/** `locale` is a POSIX one, such as `zh_CN.UTF-8`. */
export function terminalWords(locale = ''): TerminalWords {
  return /^zh/i.test(locale) ? zh : en;
}
