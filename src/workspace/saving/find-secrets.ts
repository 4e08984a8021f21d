import { readAssignments } from '../../system/environment.ts';
import { isCredential, type Secrets } from '../../system/secrets.ts';
import type { Clone } from '../clone.ts';
import { LARGEST_TEXT, readTexts, type Version } from '../flags/changed-files.ts';
import type { StagedFile } from './staged-files.ts';

const ENV_FILE = /(^|\/)(\.env(\.(?!(.*\.)?(example|sample|template|dist|test)$)[^/]+)?|\.envrc)$/;
/** Longer than any key, so that one which two chunks share is whole in the second. */
const OVERLAP = 16 * 1024;

/** The files that hold a secret. One that the project had before, as in a test's fixture, is no news. */
export async function withSecrets(clone: Clone, files: StagedFile[]): Promise<StagedFile[]> {
  const found: StagedFile[] = [];
  for await (const [file, text] of readTexts(clone.git, files)) {
    const isUnread = text === '' && file.bytes > LARGEST_TEXT;
    const values = isUnread ? await secretsInLarge(clone, file) : secretsIn(clone.secrets, file.path, text);
    if (await hasNew(clone, values)) found.push(file);
  }
  return found;
}

export function secretsIn(secrets: Secrets, path: string, text: string): string[] {
  const assigned = ENV_FILE.test(path) ? Object.entries(readAssignments(text)) : [];
  const values = assigned.flatMap(([name, value = '']) => (isCredential(name, value) ? value : []));
  return [...values, ...secrets.find(text)];
}

async function secretsInLarge({ git, secrets }: Clone, { id }: Version): Promise<string[]> {
  const found = new Set<string>();
  let text = '';
  for await (const chunk of git.stream(['cat-file', 'blob', id])) {
    text = text.slice(-OVERLAP) + chunk.toString('latin1');
    for (const value of secrets.find(text)) found.add(value);
  }
  return [...found];
}

async function hasNew({ git, record }: Clone, values: string[]): Promise<boolean> {
  for (const value of new Set(values)) {
    // As input, since arguments can be read by any process.
    const search = git(['grep', '--quiet', '--fixed-strings', '-f', '-', record.commit, '--'], value);
    if (
      await search.then(
        () => false,
        () => true,
      )
    )
      return true;
  }
  return false;
}
