import { closeSync, constants, fstatSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../system/errors.ts';

type Variables = Record<string, string>;

/** Only what commands changed, so that a reopened sandbox gets the owner's current settings for the rest. */
export interface ShellState {
  cwd?: string;
  /** Null for a variable that was unset. */
  changes?: Record<string, string | null>;
}

const SET_BY_BASH = /^(_|PWD|SHLVL|SHELLOPTS|BASHOPTS)$/;
/** Bash passes other names on, but does not list them. */
const SHELL_NAME = /^[A-Za-z_]\w*$/;
/** With more than this, the system might refuse to start any later command. */
const LONGEST_VALUE = 100_000;
const LARGEST_STATE = 1_000_000;

/**
 * A bash function that writes the folder and the exported variables to the file `$__report`. The names pass through
 * that file too, which saves starting a subshell.
 */
export const REPORT_STATE = `__report_state() {
  local IFS=$'\\n' __name __names
  builtin compgen -e >|"$__report" || return 0
  builtin read -r -d '' __names <"$__report" || :
  { builtin printf '%s\\0' "$PWD"
  for __name in $__names; do builtin printf '%s=%s\\0' "$__name" "\${!__name-}"; done
  builtin printf end; } >|"$__report"
}`;

/** A member can write this file, and the bot reads it too. */
export function loadState(folder: string): ShellState {
  const { cwd, changes } = attempt(() => JSON.parse(readPlain(join(folder, 'state.json')))) ?? {};
  return { cwd: typeof cwd === 'string' && !cwd.includes('\0') ? cwd : undefined, changes };
}

export function withChanges(env: Variables, { changes }: ShellState): Variables {
  const entries = Object.entries({ ...env, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** Adds what one command changed to the state as it is now, so that parallel commands do not undo each other. */
export function saveState(folder: string, report: string, before: Variables): void {
  const [cwd, ...assignments] = readPlain(report).split('\0');
  // A shell that was killed halfway would seem to have unset the rest.
  if (assignments.pop() !== 'end') return;
  const after: Variables = Object.fromEntries(assignments.map((assignment) => assignment.split(/=(.*)/s, 2)));
  const changed = Object.keys({ ...before, ...after })
    .filter((name) => SHELL_NAME.test(name) && !SET_BY_BASH.test(name) && before[name] !== after[name])
    .filter((name) => Buffer.byteLength(after[name] ?? '') <= LONGEST_VALUE);
  if (changed.length === 0 && cwd === before.PWD) return;

  const state = loadState(folder);
  if (cwd !== before.PWD) state.cwd = cwd;
  state.changes = { ...state.changes, ...Object.fromEntries(changed.map((name) => [name, after[name] ?? null])) };
  writeFileSync(`${report}.json`, JSON.stringify(state));
  renameSync(`${report}.json`, join(folder, 'state.json'));
}

function readPlain(path: string): string {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const buffer = Buffer.alloc(Math.min(fstatSync(file).size, LARGEST_STATE));
    return buffer.toString('utf8', 0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}
