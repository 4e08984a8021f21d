import { execa } from 'execa';
import type { Machine } from '../sandbox/environment.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import { searchPath } from '../system/environment.ts';
import { wording } from './terminal.ts';

/** The result of one check. With a `warn` the bot still runs. The text of a `warn` or an `error` names the fix. */
export interface Finding {
  level: 'success' | 'warn' | 'error';
  text: string;
}

export function passed(text: string): Finding {
  return { level: 'success', text };
}

export function warned(text: string): Finding {
  return { level: 'warn', text };
}

export function failed(text: string): Finding {
  return { level: 'error', text };
}

export function isFailure({ level }: Finding): boolean {
  return level === 'error';
}

/** The first version that has `fetch --no-write-fetch-head`. */
const OLDEST_GIT = '2.29';

export async function checkGit(env: NodeJS.ProcessEnv): Promise<Finding> {
  const options = { env: { PATH: searchPath(env) }, extendEnv: false, stdin: 'ignore', reject: false } as const;
  const { stdout } = await execa('git', ['--version'], options);
  const [version = '0.0'] = /\d+\.\d+/.exec(stdout ?? '') ?? [];
  return rank(version) >= rank(OLDEST_GIT)
    ? passed(wording.doctor.gitWorks(version))
    : failed(wording.doctor.noGit(OLDEST_GIT));
}

export async function checkSandbox(machine: Machine, role: 'bot' | 'worker' = 'bot'): Promise<Finding> {
  const probe = await probeSandbox(machine);
  if (probe.works) return passed(wording.doctor.sandboxWorks);
  if (role === 'bot') return warned(wording.doctor.noSandbox(probe));
  return failed(wording.doctor.noSandbox(probe, wording.workers.needsSandbox));
}

function rank(version: string): number {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major * 1000 + minor;
}
