import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readAssignments } from '../../system/environment.ts';
import { Misconfigured } from '../lifetime.ts';
import { explainError, wording } from '../terminal.ts';

export const ENV_FILE = resolve('.env');

const OWNER_ONLY = 0o600;

export function readEnvFile(): Record<string, string> {
  // Node's parser would take the next line as the value of a `NAME= ` that ends in a space.
  return readAssignments(readText().replace(/^([^\n=]*=)[ \t]+$/gm, '$1'));
}

/** Replaces one variable, and leaves every other line as its author wrote it. */
export function saveVariable(name: string, value: string): void {
  const others = readText()
    .split(/\r?\n/)
    .filter((line) => !Object.keys(readAssignments(line)).some((assigned) => assigned.toUpperCase() === name));
  // Before the write, since `mode` applies only to a file that is new.
  if (existsSync(ENV_FILE)) chmodSync(ENV_FILE, OWNER_ONLY);
  const text = `${others.join('\n').trimEnd()}\n${name}=${quoteIfNeeded(value)}\n`.trimStart();
  writeFileSync(ENV_FILE, text, { mode: OWNER_ONLY });
}

function readText(): string {
  try {
    return existsSync(ENV_FILE) ? withAsciiPunctuation(legacyHookDecode(readFileSync(ENV_FILE))) : '';
  } catch (error) {
    throw new Misconfigured(wording.settings.unreadable(ENV_FILE, explainError(error)), { cause: error });
  }
}

/** Undoes what a Chinese keyboard or a word processor does to the `=` and to quotes. Values stay as they are. */
function withAsciiPunctuation(text: string): string {
  return text.replace(/^([^\n=＝]*)＝/gm, '$1=').replace(/^([^\n=]*=\s*)[“‘](.*)[”’]/gm, '$1"$2"');
}

function quoteIfNeeded(value: string): string {
  if (/^[\w./:@~%+,-]*$/.test(value)) return value;
  return value.includes("'") ? `"${value}"` : `'${value}'`;
}
