import { readAssignments } from '../../system/environment.ts';
import { credentialIn, looksRandom, type Secrets } from '../../system/secrets.ts';
import type { Clone } from '../clone.ts';
import { LARGEST_TEXT, readTexts, type Version } from '../flags/changed-files.ts';
import type { StagedFile } from './staged-files.ts';

const ENV_FILE = /(^|\/)(?!.*(example|sample|template|dist)[^/]*$)(\.env([.-][^/]+|rc)?|[^/]+\.env)$/;
/** These are one machine's own. The others are often committed, with a word such as `postgres` for a password. */
const LOCAL_ENV_FILE = /(^|\/)\.env(.*\.local)?$/;
/** Longer than any key, so that one which two chunks share is whole in the second. */
const OVERLAP = 16 * 1024;

/** The files that hold a secret. One that the base has already, as in a test's fixture, is no news. */
export async function withSecrets(clone: Clone, files: StagedFile[]): Promise<StagedFile[]> {
  const found: StagedFile[] = [];
  // A password is known by its name in such a file, and from then on in any other.
  const envFirst = files.toSorted((a, b) => Number(ENV_FILE.test(b.path)) - Number(ENV_FILE.test(a.path)));
  for await (const [file, text] of readTexts(clone.git, envFirst)) {
    const isUnread = text === '' && file.bytes > LARGEST_TEXT;
    const values = isUnread ? await secretsInLarge(clone, file) : secretsIn(clone.secrets, file.path, text);
    const news = await notInBase(clone, values);
    for (const value of news.filter(looksRandom)) clone.secrets.add(value);
    if (news.length > 0) found.push(file);
  }
  return found;
}

export function secretsIn(secrets: Secrets, path: string, text: string): string[] {
  const assigned = ENV_FILE.test(path) ? Object.entries(readAssignments(text)) : [];
  const values = assigned.flatMap(([name, value = '']) => credentialIn(name, value) ?? []);
  return [...values.filter((value) => LOCAL_ENV_FILE.test(path) || !/^[a-z_-]+$/.test(value)), ...secrets.find(text)];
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

async function notInBase({ repository, team }: Clone, values: string[]): Promise<string[]> {
  const search = ['grep', '--quiet', '--fixed-strings', '--no-textconv', '-f', '-', `refs/heads/${team.base}`, '--'];
  const news: string[] = [];
  for (const value of new Set(values)) {
    // As input, since arguments can be read by any process.
    await repository.git(search, value).catch(() => news.push(value));
  }
  return news;
}
