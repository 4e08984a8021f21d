import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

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

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** How the user runs this program: a checkout puts nothing on the PATH, and is run through npm. */
export function invocation(): string {
  return ['start', 'teamlead'].includes(process.env.npm_lifecycle_event ?? '') ? 'npm run teamlead' : 'teamlead';
}
