import { buffer } from 'node:stream/consumers';
import type { DiffContent, DiffFile, DiffLine } from '../../core/ports.ts';
import type { Secrets } from '../../system/secrets.ts';
import { LARGEST_TEXT } from '../flags/changed-files.ts';
import type { Git } from '../git.ts';
import { sizesOf } from '../saving/staged-files.ts';

const SUBMODULE = '160000';
/** Whatever the owner's settings say, and with no program of theirs run on a member's file. */
const DIFF = [
  ...['-c', 'diff.suppressBlankEmpty=false', 'diff', '--no-ext-diff', '--no-textconv', '--no-color', '--text'],
  ...['--histogram', '--unified=2', '--inter-hunk-context=1'],
];
const HUNK = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?/;

/** One file's change. It is read by its objects' ids, so its name can be anything. */
export async function readContent(git: Git, { before, after }: DiffFile, mask: Secrets['mask']): Promise<DiffContent> {
  if (before?.id === after?.id) return { kind: 'same' };
  const versions = [before, after];
  if (versions.every((version) => !version || version.mode === SUBMODULE)) return { kind: 'submodule' };
  const [oldId, id] = versions.map((version) => (version?.mode === SUBMODULE ? undefined : version?.id));
  const sizes = await sizesOf(git, [oldId ?? [], id ?? []].flat());
  const bytes = [...sizes.values()];
  if (bytes.some((size) => size > LARGEST_TEXT)) return { kind: 'large', bytes };

  const [texts, patch] = await Promise.all([
    Promise.all(
      [oldId, id].map(async (blob) => (blob ? String(await buffer(git.stream(['cat-file', 'blob', blob]))) : '')),
    ),
    oldId && id && git([...DIFF, oldId, id, '--']),
  ]);
  if (texts.some((text) => text.includes('\0'))) return { kind: 'binary', bytes };

  // Each version is masked whole, since a hunk may start in the middle of a key. Git only says which lines to show.
  const ending = texts.some((text) => /(?<!\r)\n/.test(text)) ? '\n' : '\r\n';
  const [old = [], current = []] = texts.map((text) => linesOf(mask(text), ending));
  if (patch) return { kind: 'text', hunks: hunksOf(patch, old, current) };
  const lines = (id ? current : old).map(
    (text, index): DiffLine => ({ sign: id ? '+' : '-', number: index + 1, text }),
  );
  return { kind: 'text', hunks: lines.length > 0 ? [lines] : [] };
}

function linesOf(text: string, ending: string): string[] {
  const lines = text.split(ending);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function hunksOf(patch: string, old: string[], current: string[]): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  let [oldNumber, number] = [0, 0];
  for (const line of patch.split('\n')) {
    const header = HUNK.exec(line);
    const [sign] = line;
    const hunk = hunks.at(-1);
    if (header) {
      // A side with no lines is named by the line before it.
      oldNumber = Number(header[1]) + (header[2] ? 1 : 0);
      number = Number(header[3]) + (header[4] ? 1 : 0);
      hunks.push([]);
    } else if (hunk && sign === '\\') hunk.push({ sign, number, text: '' });
    else if (hunk && (sign === '-' || sign === '+' || sign === ' ')) {
      const [lines, at] = sign === '-' ? [old, oldNumber] : [current, number];
      hunk.push({ sign, number: at, text: lines[at - 1] ?? '' });
      if (sign !== '+') oldNumber++;
      if (sign !== '-') number++;
    }
  }
  return hunks;
}
