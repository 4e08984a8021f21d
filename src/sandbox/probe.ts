import { execa } from 'execa';
import { searchPath } from '../system/environment.ts';

/** `missing` is a program that is not installed. Without it, `detail` is what the system said. */
export type SandboxProbe = { works: true } | { works: false; missing?: string; detail: string };

const NOT_INSTALLED = 127;

/** Asks for the same namespaces as a real command does. */
const LINUX = `
for tool in bwrap socat rg; do command -v $tool >/dev/null || { echo $tool; exit ${NOT_INSTALLED}; }; done
bwrap --ro-bind / / --dev /dev --unshare-user --unshare-net --unshare-pid --proc /proc /bin/sh -c :`;

const MACOS = `/usr/bin/sandbox-exec -p '(version 1) (allow default)' /bin/sh -c :`;

/** Finds out whether commands can be confined here, by confining one. */
export async function probeSandbox(env: NodeJS.ProcessEnv = process.env): Promise<SandboxProbe> {
  const result = await execa('/bin/sh', ['-c', process.platform === 'darwin' ? MACOS : LINUX], {
    env: { PATH: searchPath(env) },
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout: 10_000,
  });
  if (!result.failed) return { works: true };
  const missing = result.exitCode === NOT_INSTALLED ? result.stdout : undefined;
  return { works: false, missing, detail: result.stderr.replaceAll('\n', ' ') || (result.shortMessage ?? '') };
}
