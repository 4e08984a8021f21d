import { once } from 'node:events';
import { closeSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../system/errors.ts';
import type { Inputs, Output, ShellSettings } from '../protocol.ts';
import { CommandOutput } from './output.ts';
import { type Shell, type Surroundings, startShell, surroundingsOf } from './shell.ts';
import { saveState } from './shell-state.ts';

let settings: ShellSettings;
let spare: Shell | undefined;
/** The process groups of commands that still run, or whose output something still holds open. */
const groups = new Map<string, number>();
const killed = new Map<string, CommandOutput>();
const results = new Map<string, Promise<Output<'wait'>>>();

export function configureShell(given: ShellSettings): void {
  settings = given;
}

/** Starts the next command's shell ahead of need, which takes several times as long as most commands do. */
export async function prepare({ name, env }: Inputs['prepare']): Promise<Output<'prepare'>> {
  dropSpare();
  spare = startShell(settings, name, surroundingsOf(settings, env, false));
  await spare.spawned;
  return {};
}

/** The variables name the command, so equal surroundings also mean that the spare shell was started for this one. */
function takeSpare(surroundings: Surroundings): Shell | undefined {
  const shell = spare;
  if (!shell || !isRunning(shell) || !isDeepStrictEqual(shell.surroundings, surroundings)) return void dropSpare();
  spare = undefined;
  return shell;
}

function dropSpare(): void {
  if (!spare) return;
  if (isRunning(spare)) killGroup(spare.child.pid as number);
  closeSync(spare.reader);
  spare = undefined;
}

function isRunning({ child }: Shell): boolean {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null;
}

export async function start({ name, command, env: own, background, fresh }: Inputs['start']): Promise<Output<'start'>> {
  const { workspace, stateFolder, outputFolder } = settings;
  const surroundings = surroundingsOf(settings, own, fresh);
  const { state, cwd, env } = surroundings;
  const { child, spawned, reader, script, report, begin } =
    takeSpare(surroundings) ?? startShell(settings, name, surroundings);
  await spawned;
  const outputFile = join(outputFolder, `${name}.log`);
  writeFileSync(script, command);
  begin();
  const output = new CommandOutput(reader, outputFile);
  if (state.cwd !== undefined && cwd !== state.cwd) {
    output.add(Buffer.from(`[${state.cwd} is gone, so this ran in ${workspace}]\n`));
  }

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
    return { exitCode, wasKilled: code === null, output: output.text.toString(), hasFile, isAlone: isAlone() };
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
  dropSpare();
  for (const group of groups.values()) killGroup(group);
}

/** Only a sandbox with process ids of its own can be this empty: its first process, and this one. */
function isAlone(): boolean {
  return attempt(() => readdirSync('/proc').filter((name) => /^\d+$/.test(name)).length) === 2;
}

function killGroup(group: number): void {
  attempt(() => process.kill(-group, 'SIGKILL'));
}
