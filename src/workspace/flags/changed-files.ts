import type { Git } from '../git.ts';

export interface Range {
  start: string;
  commit: string;
}

/** A file in one commit. */
export interface Version {
  path: string;
  id: string;
}

export interface ChangedFile {
  /** The newest path that it had. */
  path: string;
  before?: Version;
  after?: Version;
}

/** Picks from a file's text the part that matters. */
export type Part = (text: string) => unknown;

/** A larger file is data: nobody wrote it by hand. */
export const LARGEST_TEXT = 2 * 1024 * 1024;

/** To find renames, git compares every deleted file with every new one. */
const FIND_RENAMES = ['-M', '-l500'];

export async function listChangedFiles(git: Git, { start, commit }: Range): Promise<ChangedFile[]> {
  const fields = (await git.list(['diff-tree', ...FIND_RENAMES, '-r', '-z', start, commit, '--'])).values();
  const files: ChangedFile[] = [];
  for (const field of fields) {
    const [, , oldId = '', id = '', status = ''] = field.split(' ');
    const oldPath = fields.next().value ?? '';
    const path = status.startsWith('R') ? (fields.next().value ?? '') : oldPath;
    const before = status === 'A' ? undefined : { path: oldPath, id: oldId };
    files.push({ path, before, after: status === 'D' ? undefined : { path, id } });
  }
  return files;
}

/** Every file of a commit, by path. */
export async function listFiles(git: Git, commit: string): Promise<Map<string, Version>> {
  const entries = await git.list(['ls-tree', '-rz', '--full-tree', commit]);
  return new Map(
    entries.map((entry) => {
      const tab = entry.indexOf('\t');
      const path = entry.slice(tab + 1);
      return [path, { path, id: entry.slice(entry.lastIndexOf(' ', tab) + 1, tab) }];
    }),
  );
}

/** Each file with its text, one at a time and from one process. What is not a small file reads as empty. */
export async function* readTexts<T extends Version>(git: Git, files: T[]): AsyncGenerator<[T, string]> {
  if (files.length === 0) return;
  const waiting = files.values();
  let header = '';
  let body: { left: number; parts?: Buffer[] } | undefined;
  for await (let chunk of git.stream(['cat-file', '--batch'], files.map(({ id }) => `${id}\n`).join(''))) {
    while (chunk.length > 0) {
      if (body) {
        const part = chunk.subarray(0, body.left);
        body.parts?.push(part);
        body.left -= part.length;
        chunk = chunk.subarray(part.length);
      } else {
        const end = chunk.indexOf('\n') + 1 || chunk.length;
        header += chunk.toString('latin1', 0, end);
        chunk = chunk.subarray(end);
        if (!header.endsWith('\n')) break;
        // A submodule's commit is reported as missing, with no size and no body.
        const [, type, size] = header.split(' ');
        const left = size ? Number(size) + 1 : 0;
        body = { left, parts: type === 'blob' && left <= LARGEST_TEXT + 1 ? [] : undefined };
        header = '';
      }
      if (body.left > 0) continue;
      const text = new TextDecoder().decode(Buffer.concat(body.parts ?? []).subarray(0, -1));
      yield [waiting.next().value as T, text.replaceAll('\r\n', '\n')];
      body = undefined;
    }
  }
}

/** Each changed file with its text before and after. A version that does not exist reads as empty. */
export async function* readChanges(git: Git, files: ChangedFile[]): AsyncGenerator<[ChangedFile, string, string]> {
  const versions = files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  await using texts = readTexts(git, versions);
  const read = async (version?: Version): Promise<string> => (version ? (await texts.next()).value[1] : '');
  for (const file of files) yield [file, await read(file.before), await read(file.after)];
}
