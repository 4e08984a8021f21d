import { languageOfLocale, TERMINAL } from '../language/wording.ts';

const { LC_ALL, LC_MESSAGES, LANG } = process.env;

/** That of the system's locale. */
export const language = languageOfLocale(LC_ALL || LC_MESSAGES || LANG || '');

export const words = TERMINAL[language];
