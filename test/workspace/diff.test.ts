// The pages of a diff, from real git to what Discord is sent.
import { expect, test } from 'vitest';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import type { DiffFile } from '../../src/core/ports.ts';
import { diffCard } from '../../src/discord/cards/diff.ts';
import { pageOf } from '../../src/discord/cards/diff-layout.ts';
import { fileOptions } from '../../src/discord/cards/diff-menu.ts';
import { compose } from '../../src/discord/outbound/compose.ts';
import { WORDING } from '../../src/language/wording.ts';
import { Workbench } from './workbench.ts';

const numbered = (count: number): string => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

function outcomeOf({ project }: Workbench, work: object, flags: object[] = []): Outcome {
  const range = { project: project.path, start: 'HEAD~', commit: 'HEAD', ...work };
  return { id: 'o1', team: 'T1', kind: 'task', title: 'Tidy', reports: [{ number: 3 }], flags, work: range } as Outcome;
}

/** Every page, by tapping Next. */
async function walk({ projects, context }: Workbench, outcome: Outcome, isLatest = 0): Promise<string[]> {
  const diff = await projects.diff(outcome, isLatest ? 'latest' : 'whole');
  const pages: string[] = [];
  for (let [file, page] = [0, 0]; ;) {
    const card = await diffCard(outcome, diff, { isLatest, file, page }, WORDING.en);
    pages.push((await compose(card, { language: 'en', mask: context.secrets.mask })).content);
    const next = card.buttons?.find((button) => button && button.label === 'Next');
    if (!next) return pages;
    [file, page] = next.custom_id.split(':').slice(3).map(Number) as [number, number];
  }
}

test('every kind of change reads properly, flagged files first and lock files last', async () => {
  const bench = new Workbench({}, { 'a.test.js': 'a\n', gone: 'bye\n', old: numbered(3), tabs: 'a b\n', 'z.yml': 'a' });
  bench.project.sh(`mv old '新 \`name\`'; rm gone; ln -s tabs link; printf 'x\\0' > logo.png; mkdir sub; echo a > z.yml; chmod +x z.yml
    echo hi > "$(printf 'odd\\n\\377')"; git update-index --add --cacheinfo 160000,${'1'.repeat(40)},sub`);
  bench.project.commit({ 'a.test.js': 'b\r\n', 'yarn.lock': numbered(900), tabs: 'a\tb \n' });
  const pages = await walk(bench, outcomeOf(bench, {}, [{ kind: 'runs-on-machine', items: ['z.yml'] }]));
  expect(pages.map((page) => page.replace(/^.*\n|-# File .*|```(diff)?\n?|@@.*\n/g, '').trim())).toEqual([
    '⚠️ `z.yml`\n-# made executable · +1 −1\n-# It can run on your machine or in CI\n-a\n\\ no newline at the end\n+a',
    '📄 `gone`\n-# deleted · +0 −1\n-bye',
    '📄 `link`\n-# new · symbolic link · +1 −0\n+tabs',
    '📄 `logo.png`\n-# new · binary, 2 B',
    '📄 `odd⟨U+000A⟩�`\n-# new · +1 −0\n+hi',
    '📄 `sub`\n-# new · submodule, 1111111',
    '📄 `tabs`\n-# +1 −1\n-a·b\n+a→b·',
    '📄 `新 ⟨U+0060⟩name⟨U+0060⟩`\n-# renamed from `old`\n-# same content',
    '🧪 `a.test.js`\n-# +1 −1\n-a\n+b⟨U+000D⟩',
    '**Lock files and generated files**\n🔒 `yarn.lock` · new\n-# Pick one from the menu to read it.',
  ]);
  expect(pages[1]).toMatch(/^#3 Tidy\n.*\n-# File 2 of 10$/s);
});

test('a secret is masked before it is wrapped, in the middle of a key, and where it was removed', async () => {
  const key = (last: string): string =>
    `-----BEGIN PRIVATE KEY-----\n${`${'Qk9v'.repeat(16)}\n`.repeat(9)}${last}\n-----END PRIVATE KEY-----\n`;
  const bench = new Workbench({}, { edited: key('Qk9v'.repeat(16)), removed: `# Old\n${numbered(99)}${key('')}` });
  bench.context.secrets.add('Qk9v-a-known-value');
  bench.project.commit({ edited: key('Qk9vA'.repeat(12)), removed: '', new: `${'x'.repeat(30)}Qk9v-a-known-value` });
  const outcome = outcomeOf(bench, {});
  expect((await walk(bench, outcome)).join()).not.toContain('Qk9v');
  const { data } = await (await bench.projects.diff(outcome, 'whole')).patch();
  expect(String(data).split('diff --git a/new')[1]).not.toContain('Qk9v');
});

test('what the base brought in since the last card is not shown as a change', async () => {
  const bench = new Workbench({}, { shared: numbered(20), untouched: '' });
  const { project } = bench;
  const previous = project.commit({ shared: numbered(20).replace('line 1\n', 'first\n'), mine: 'a\n' });
  project.sh('git reset -q --hard HEAD~');
  const moved = numbered(20).replace('line 10', 'theirs');
  const start = project.commit({ shared: moved, untouched: 'theirs\n', theirs: '' });
  project.commit({ shared: moved.replace('line 1\n', 'first\n').replace('line 20', 'second'), mine: 'a\n' });
  const pages = await walk(bench, outcomeOf(bench, { previous, start }), 1);
  expect(pages.join().match(/^[-+]\w.*|Since.*/gm)).toEqual(['-line 20', '+second', 'Since last card · File 1 of 1']);
});

test('where the base conflicted with the last card, only the resolution is shown', async () => {
  const bench = new Workbench({}, { text: 'a\n', binary: '\0a', gone: 'a\n' });
  const { project } = bench;
  const previous = project.commit({ text: 'mine\n', binary: '\0mine', gone: 'mine\n', place: '' });
  project.sh('git reset -q --hard HEAD~; rm gone');
  const start = project.commit({ text: 'theirs\n', binary: '\0theirs', 'place/inner': '' });
  project.commit({ text: 'theirs\nmine\n' });
  const pages = await walk(bench, outcomeOf(bench, { previous, start }), 1);
  expect(pages.join().match(/^[-+]\w.*|File.*/gm)).toEqual(['+mine', 'File 1 of 1']);
});

test('long lines and long files lose nothing, and no row is wider than a phone', () => {
  const texts = [`f(${'argument, '.repeat(300)})`, '汉字'.repeat(99), '😀'.repeat(50), ...numbered(99).split('\n')];
  const hunks = [texts.map((text, index) => ({ sign: '+' as const, number: index + 1, text }))];
  const { pages } = pageOf(hunks, 1, WORDING.en);
  const rows = Array.from({ length: pages }, (_, index) => pageOf(hunks, index + 1, WORDING.en).text).join('\n');
  expect(rows.replace(/^@@.*\n/gm, '').replaceAll('\n+↪', '')).toBe(texts.map((text) => `+${text}`).join('\n'));
  expect(rows.replace(/[汉字]/g, 'xx')).not.toMatch(/.{39}/);
});

test('any of 5,000 files is a few picks away', () => {
  const files = Array.from({ length: 5000 }, (): DiffFile => ({ path: 'a', group: 'source', flags: [] }));
  for (let wanted = 0; wanted < files.length; wanted += 7) {
    const distance = (index: number): number => Math.abs(index - wanted);
    let [at, picks] = [0, 0];
    for (; at !== wanted; picks++) {
      const offered = fileOptions(files, at).map(({ value }) => Number(value));
      at = offered.reduce((best, index) => (distance(index) < distance(best) ? index : best));
    }
    expect(picks).toBeLessThanOrEqual(8);
  }
});
