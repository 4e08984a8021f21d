import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

test('every link between the pages leads somewhere', () => {
  const broken = ['README.md', 'README.zh-CN.md', ...filesIn('docs', '.md')].flatMap((page) =>
    (read(page).match(/(?<=\]\(|src=")(?!http|#)[^)#"]+/g) ?? []).filter(
      (path) => !existsSync(join(ROOT, dirname(page), path)),
    ),
  );
  expect(broken).toEqual([]);
});
