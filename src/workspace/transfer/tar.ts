import { execa } from 'execa';
import { searchPath } from '../../system/environment.ts';
import type { WorkspaceContext } from '../repository.ts';

export async function tar({ env }: WorkspaceContext, cwd: string, args: string[]): Promise<void> {
  // The variable keeps macOS from adding a `._` file for each one with attributes.
  await execa('tar', args, { cwd, env: { PATH: searchPath(env), COPYFILE_DISABLE: '1' }, extendEnv: false });
}
