import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'dotenv';
import { Misconfigured, messageOf } from '../failure.ts';
import { words } from '../words.ts';

export const ENV_FILE = resolve('.env');

export function readEnvFile(): Record<string, string> {
  try {
    return existsSync(ENV_FILE) ? parse(readFileSync(ENV_FILE)) : {};
  } catch (error) {
    throw new Misconfigured(words.settings.unreadable(ENV_FILE, messageOf(error)));
  }
}
