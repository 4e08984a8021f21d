import { describeError } from '../language/wording.ts';
import { language } from './words.ts';

/** A service manager restarts the bot after `failed`, but not after `misconfigured`: only a person can cure that. */
export const EXIT = { failed: 1, misconfigured: 2 } as const;

/** An error that the owner can cure by correcting a setting. Its message says how. */
export class Misconfigured extends Error {}

export function exitCodeOf(error: unknown): number {
  return error instanceof Misconfigured ? EXIT.misconfigured : EXIT.failed;
}

export function explainError(error: unknown): string {
  return describeError(error, language);
}
