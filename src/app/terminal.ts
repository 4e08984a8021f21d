// Where the `teamlead` command runs: the user's language and terminal, and the installed package.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { phrase } from '../language/phrasing.ts';
import { describeError, languageOfLocale, TERMINAL } from '../language/wording.ts';
import { Rejected, type Rejection } from '../workers/rejection.ts';

const { LC_ALL, LC_MESSAGES, LANG } = process.env;

/** The terminal's language, which follows the system's locale. */
export const language = languageOfLocale(LC_ALL || LC_MESSAGES || LANG || '');

export const wording = TERMINAL[language];

export function explainError(error: unknown): string {
  if (error instanceof Rejected) return phrase<Rejection, 'code'>(wording.workers.rejections, 'code', error.rejection);
  return describeError(error, language);
}

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

export const BINARY = fileURLToPath(new URL('main.js', import.meta.url));

/** The build is at `dist/src/cli` in the package. */
export const PACKAGE_FOLDER = fileURLToPath(new URL('../../..', import.meta.url));

export function version(): string {
  return JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')).version;
}

/** The demo needs the test rig, so only a checkout has it. */
export function hasDemo(): boolean {
  return existsSync(join(PACKAGE_FOLDER, 'demo/main.ts'));
}

/** How the user runs this program: a checkout puts nothing on the PATH, and is run through npm. */
export function invocation(): string {
  return ['start', 'teamlead'].includes(process.env.npm_lifecycle_event ?? '') ? 'npm run teamlead' : 'teamlead';
}
