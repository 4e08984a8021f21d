import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, closeSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { attempt } from '../../system/errors.ts';
import type { Inputs, ShellSettings } from '../protocol.ts';
import { takePipe } from './output.ts';
import { loadState, REPORT_STATE, type ShellState, withChanges } from './shell-state.ts';

/** Under another name, the shells of other commands survive one command's `pkill bash`. */
const RENAME = process.platform === 'linux' ? 'printf command 2>/dev/null >/proc/self/comm' : ':';

/**
 * The shell's parent. It stands for the whole command, and keeps `kill $PPID` away from the supervisor. It runs with
 * `-p`, so that only the shell itself reads `BASH_ENV`.
 */
const PARENT = `${RENAME}; "$@" 2>&1; exit`;

/**
 * The state is reported twice over, since a command may either exit early or set a trap of its own. The script is one
 * line, so that bash's messages count the lines of the command.
 */
const SHELL = [
  RENAME,
  REPORT_STATE.replace('{\n', '{ ').replaceAll('\n', '; '),
  'read -r -u 3 __command || exit',
  'exec 3<&-',
  '__command=$(<"$1") __report=$2 SECONDS=0',
  'set --; unset __shell',
  `trap '{ [[ $__report ]] && __report_state; } 2>/dev/null' EXIT`,
  'eval "$__command"',
  '{ __status=$?; set +evx; __report_state; __report=; } 2>/dev/null',
  'builtin exit $__status',
].join('; ');

/** Where, and with which variables, a command starts. */
export interface Surroundings {
  state: ShellState;
  cwd: string;
  /** A folder that was removed and made again has the same path. */
  inode: number | undefined;
  env: Record<string, string>;
}

/** A shell that has started, and waits for `begin` to run the command in its `script`. */
export interface Shell {
  surroundings: Surroundings;
  child: ChildProcess;
  spawned: Promise<unknown>;
  /** The end of the pipe that its output goes to. */
  reader: number;
  script: string;
  report: string;
  begin(): void;
}

export function surroundingsOf(settings: ShellSettings, own: Inputs['start']['env'], fresh: boolean): Surroundings {
  const state = fresh ? {} : loadState(settings.stateFolder);
  const cwd = state.cwd !== undefined && canEnter(state.cwd) ? state.cwd : settings.workspace;
  const env = { ...withChanges({ ...settings.env, ...own }, state), PWD: cwd };
  return { state, cwd, inode: attempt(() => statSync(cwd).ino), env };
}

export function startShell({ bash, stateFolder }: ShellSettings, name: string, surroundings: Surroundings): Shell {
  const script = join(stateFolder, `${name}.sh`);
  const report = join(stateFolder, `${name}.env`);
  const { reader, writer } = takePipe(stateFolder);
  // As an argument, the script would fill a member's `ps`.
  const shell = [bash, '--norc', '-c', 'eval "$__shell"', 'bash', script, report];
  const child = spawn(bash, ['--norc', '-pc', PARENT, 'bash', ...shell], {
    cwd: surroundings.cwd,
    env: { ...surroundings.env, __shell: SHELL },
    detached: true,
    stdio: ['ignore', writer, 'ignore', 'pipe'],
  });
  closeSync(writer);
  const signal = (child.stdio[3] as Writable).on('error', () => {});
  const begin = (): void => void signal.end('\n', () => signal.destroy());
  return { surroundings, child, spawned: once(child, 'spawn'), reader, script, report, begin };
}

function canEnter(folder: string): boolean {
  return attempt(() => accessSync(`${folder}/.`, constants.X_OK) ?? true) === true;
}
