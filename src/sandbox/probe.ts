import { execa } from 'execa';
import { searchPath } from './environment.ts';

export type SandboxProbe = { works: true } | { works: false; reason: string };

const INSTALL = 'Install bubblewrap, socat and ripgrep with your package manager.';
const ALLOW_NAMESPACES =
  'Allow user namespaces (on Ubuntu 24.04: sysctl kernel.apparmor_restrict_unprivileged_userns=0).';

/** Asks for the same namespaces as a real command does. */
const LINUX = `
for tool in bwrap socat rg; do
  command -v $tool >/dev/null || { echo "$tool is not installed. ${INSTALL}"; exit 1; }
done
bwrap --ro-bind / / --dev /dev --unshare-user --unshare-net --unshare-pid --proc /proc /bin/sh -c : ||
  { echo "${ALLOW_NAMESPACES}"; exit 1; }`;

const MACOS = `/usr/bin/sandbox-exec -p '(version 1) (allow default)' /bin/sh -c :`;

/** Finds out whether commands can be confined here, by confining one. */
export async function probeSandbox(env: NodeJS.ProcessEnv = process.env): Promise<SandboxProbe> {
  const result = await execa('/bin/sh', ['-c', process.platform === 'darwin' ? MACOS : LINUX], {
    env: { PATH: searchPath(env) },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: 10_000,
  });
  if (!result.failed) return { works: true };
  return { works: false, reason: result.all?.replaceAll('\n', ' ') || 'The sandbox did not start.' };
}
