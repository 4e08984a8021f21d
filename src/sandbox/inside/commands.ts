import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, closeSync, constants as fileModes, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import type { Inputs, Output, ShellSettings } from '../protocol.ts';
import { CommandOutput, takePipe } from './output.ts';
import { loadState, REPORT_STATE, saveState, withChanges } from './shell-state.ts';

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
  '__command=$(<"$1") __report=$2',
  'set --; unset __shell',
  REPORT_STATE.replace('{\n', '{ ').replaceAll('\n', '; '),
  `trap '{ __report_state; } 2>/dev/null' EXIT`,
  'eval "$__command"',
  '{ __status=$?; set +evx; __report_state; } 2>/dev/null',
  'builtin exit $__status',
].join('; ');

let settings: ShellSettings;
/** The process groups of commands that still run, or whose output something still holds open. */
const groups = new Map<string, number>();
const killed = new Map<string, CommandOutput>();
const results = new Map<string, Promise<Output<'wait'>>>();

export function configureShell(given: ShellSettings): void {
  settings = given;
}

export async function start({ name, command, env: own, background, fresh }: Inputs['start']): Promise<Output<'start'>> {
  const { bash, workspace, stateFolder, outputFolder } = settings;
  const state = fresh ? {} : loadState(stateFolder);
  const cwd = state.cwd !== undefined && canEnter(state.cwd) ? state.cwd : workspace;
  const env = { ...withChanges({ ...settings.env, ...own }, state), PWD: cwd };
  const script = join(stateFolder, `${name}.sh`);
  const report = join(stateFolder, `${name}.env`);
  const outputFile = join(outputFolder, `${name}.log`);

  writeFileSync(script, command);
  const { reader, writer } = takePipe(stateFolder);
  const output = new CommandOutput(reader, outputFile);
  if (state.cwd !== undefined && cwd !== state.cwd) {
    output.add(Buffer.from(`[${state.cwd} is gone, so this ran in ${workspace}]\n`));
  }
  // As an argument, the script would fill a member's `ps`.
  const shell = [bash, '--norc', '-c', 'eval "$__shell"', 'bash', script, report];
  const child = spawn(bash, ['--norc', '-pc', PARENT, 'bash', ...shell], {
    cwd,
    env: { ...env, __shell: SHELL },
    detached: true,
    stdio: ['ignore', writer, 'ignore'],
  });
  closeSync(writer);
  await once(child, 'spawn');

  async function finish(): Promise<Output<'wait'>> {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    const exitCode = code ?? 128 + constants.signals[signal];
    if (code === null) killed.set(name, output);
    const isHeldOpen = output.drain();
    if (background) output.add(Buffer.from(`\n[exit code ${exitCode}]\n`));
    else if (!fresh && code !== null) attempt(() => saveState(stateFolder, report, { ...env, PWD: state.cwd ?? cwd }));

    const hasFile = output.text.isCut || isHeldOpen || background;
    for (const file of hasFile ? [script, report] : [script, report, outputFile]) attempt(() => rmSync(file));
    void output.closed.then(() => {
      output.close();
      groups.delete(name);
    });
    return { exitCode, wasKilled: code === null, output: output.text.toString(), hasFile };
  }

  const pid = child.pid as number;
  groups.set(name, pid);
  results.set(name, finish());
  return { pid };
}

export async function wait({ name }: Inputs['wait']): Promise<Output<'wait'>> {
  const result = results.get(name);
  results.delete(name);
  if (!result) throw new Error(`No command is named ${name}`);
  return result;
}

export async function stop({ name }: Inputs['stop']): Promise<Output<'stop'>> {
  const group = groups.get(name);
  if (group !== undefined) killGroup(group);
  const output = killed.get(name);
  killed.delete(name);
  output?.drain();
  return { output: output?.text.toString() };
}

export function killCommands(): void {
  for (const group of groups.values()) killGroup(group);
}

function killGroup(group: number): void {
  attempt(() => process.kill(-group, 'SIGKILL'));
}

function canEnter(folder: string): boolean {
  return attempt(() => accessSync(`${folder}/.`, fileModes.X_OK) ?? true) === true;
}
