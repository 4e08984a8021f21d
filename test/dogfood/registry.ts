import { execaSync } from 'execa';

/** An `.npmrc` that leads to the registry which this machine's npm uses, and holds no credential. */
export function registrySettings(): string {
  const setting = (name: string) => execaSync('npm', ['config', 'get', name]).stdout;
  const { origin, pathname } = new URL(setting('registry'));
  const cafile = setting('cafile');
  return `registry=${origin}${pathname}\n${cafile === 'null' ? '' : `cafile=${cafile}\n`}`;
}
