import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execaSync } from 'execa';

const runs = (program: string, args: string[]) => !execaSync(program, args, { reject: false }).failed;

/** Found by trying: bubblewrap can be installed and still be refused its namespaces. macOS has a sandbox built in. */
export const sandboxWorks =
  process.platform === 'darwin' || runs('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']);

/** Swaps each folder of `path` that holds bubblewrap for a mirror of it, made in `scratch`, that does not. */
export function pathWithoutSandbox(path: string, scratch: string) {
  const folders = path.split(delimiter).map((folder, index) => {
    if (!existsSync(join(folder, 'bwrap'))) return folder;
    const mirror = join(scratch, String(index));
    mkdirSync(mirror, { recursive: true });
    for (const program of readdirSync(folder)) {
      if (program !== 'bwrap') symlinkSync(join(folder, program), join(mirror, program));
    }
    return mirror;
  });
  return folders.join(delimiter);
}
