import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { buildInto, sourceDigest } from '../../rolldown.config.ts';

/** Makes a build in which one module is replaced, and gives its folder. It lies where it can find the dependencies. */
export async function buildWith(module: string, source: string) {
  const root = join(import.meta.dirname, '../../node_modules/.cache/synthetic');
  const load = (id: string) => (id.endsWith(`/${module}`) ? source : undefined);
  await build({ ...buildInto(join(root, 'dist')), plugins: [{ name: 'synthetic', load }] });
  writeFileSync(join(root, 'package.json'), JSON.stringify({ type: 'module', version: '0.0.0' }));
  return join(root, 'dist');
}

export const SYNTHETIC_VERSION = `0.0.0+${sourceDigest()}`;
