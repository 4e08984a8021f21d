import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { refuse } from '../core/errors.ts';
import { readAssignments } from '../system/environment.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import type { Secrets } from '../system/secrets.ts';
import { type Clone, remember, sanitizeGitDir } from './clone.ts';
import { entryAt, isDirect } from './files.ts';

const LARGEST_SETTINGS_FILE = 64 * 1024;
const MOST_SETTINGS_FILES = 200;
const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential/i;
/** Masking `development`, a port or a local address wherever it appears would only garble reports. */
const ORDINARY_VALUE = /^([a-z]{1,12}|[\d.:]+|https?:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/?)$/;

/** A `copy` entry as a plain path from the project's root, if it names something in there other than git's own. */
export function copyPath(project: string, typed: string): string | undefined {
  const path = relative(project, resolve(project, typed));
  const real = realPath(path, project);
  const isInside = path !== '' && isWithin(project, resolve(project, path)) && isWithin(project, real);
  const isGits = /(^|\/)\.git(\/|$)/i.test(`${path}/${relative(project, real)}`);
  return isInside && !isGits && !/\p{Cc}/u.test(path) && existsSync(real) ? path : undefined;
}

/** Brings the team's `copy` files into the clone, leaving alone those that it already has. */
export async function bringCopies(clone: Clone): Promise<void> {
  const { team, repository, folders, secrets } = clone;
  if (team.copy.length === 0) return;
  const paths = team.copy.map(
    (typed) => copyPath(repository.path, typed) ?? refuse({ code: 'copy-missing', path: typed }),
  );
  // Before any file arrives, so that there is no moment at which one could be committed.
  remember(clone, { copied: [...new Set([...clone.record.copied, ...paths])] });
  sanitizeGitDir(clone);
  await learnSecrets(secrets, repository.path, paths);

  const draft = join(folders.root, 'copying');
  for (const path of paths) {
    const target = join(folders.workspace, path);
    if (entryAt(target)) continue;
    if (!isDirect(folders.workspace, path)) refuse({ code: 'copy-behind-link', path });
    await rm(draft, { recursive: true, force: true });
    await cp(realPath(path, repository.path), draft, { recursive: true, verbatimSymlinks: true });
    await mkdir(dirname(target), { recursive: true });
    await rename(draft, target);
  }
}

/** Registers the values in the files that are small enough to be settings. One that cannot be read is never copied. */
export async function learnSecrets(secrets: Secrets, project: string, copy: string[]): Promise<void> {
  for (const path of copy.flatMap((typed) => copyPath(project, typed) ?? [])) {
    const source = realPath(path, project);
    const names = entryAt(source)?.isDirectory() ? await readdir(source, { recursive: true }).catch(() => []) : [''];
    for (const file of names.slice(0, MOST_SETTINGS_FILES).map((name) => join(source, name))) {
      const entry = entryAt(file);
      if (!entry?.isFile() || entry.size > LARGEST_SETTINGS_FILE) continue;
      for (const [name, value] of valuesIn(await readFile(file, 'utf8').catch(() => ''))) secrets.add(value, name);
    }
  }
}

/** Reads `NAME=value`, `name: value` and JSON, and takes a long word alone on its line for a key. */
function valuesIn(text: string): [name: string, value: string][] {
  const inJson = [...text.matchAll(/"([\w.-]+)"\s*:\s*"([^"\n]+)"/g)].map((match) => match.slice(1));
  const alone = (text.match(/^\w[\w+/.-]{11,}={0,2}(?=\r?$)/gm) ?? []).filter((word) => !/^[A-Z_]+=$/.test(word));
  return [...Object.entries(readAssignments(text)), ...inJson, ...alone.map((word) => ['key', word])]
    .map(([name = '', value = '']): [string, string] => [name, value])
    .filter(([name, value]) => SECRET_NAME.test(name) || !ORDINARY_VALUE.test(value));
}
