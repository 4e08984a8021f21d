import { execa } from 'execa';
import { probeSandbox } from '../sandbox/probe.ts';
import { searchPath } from '../system/environment.ts';
import { type Finding, failed, passed, warned } from './finding.ts';
import { words } from './words.ts';

/** The first with `fetch --no-write-fetch-head`. */
const OLDEST_GIT = '2.29';

export async function checkGit(env: NodeJS.ProcessEnv): Promise<Finding> {
  const options = { env: { PATH: searchPath(env) }, extendEnv: false, stdin: 'ignore', reject: false } as const;
  const { stdout } = await execa('git', ['--version'], options);
  const [version = '0.0'] = /\d+\.\d+/.exec(stdout ?? '') ?? [];
  return rank(version) >= rank(OLDEST_GIT)
    ? passed(words.doctor.gitWorks(version))
    : failed(words.doctor.noGit(OLDEST_GIT));
}

export async function checkSandbox(env: NodeJS.ProcessEnv): Promise<Finding> {
  const probe = await probeSandbox(env);
  return probe.works ? passed(words.doctor.sandboxWorks) : warned(words.doctor.noSandbox(probe));
}

function rank(version: string): number {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major * 1000 + minor;
}
