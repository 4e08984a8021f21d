import { describe, expect, test } from 'vitest';
import { changedTests, findFlags } from '../../src/workspace/flags/find-flags.ts';
import { change, flagsOf } from './flags-repository.ts';

type Edit = [from: string, to: string];

interface Language {
  path: string;
  /** A test that checks `subject` twice. */
  write(name: string, subject: string): string;
  skips: Edit[];
  weakenings: Edit[];
}

const LANGUAGES: Record<string, Language> = {
  JavaScript: {
    path: 'src/cart.test.ts',
    write: (name, subject) =>
      `test('${name}', () => {\n  expect(${subject}(1)).toBe(2);\n  expect(${subject}(3)).toBe(4);\n});\n`,
    skips: [
      ['test(', 'test.skip('],
      ['test(', 'test.only('],
      ['test(', 'xit('],
      ["', ()", "', { skip: true }, ()"],
      ['{\n', '{\n  return;\n'],
      ["test('adds'", "/*\ntest('adds'"],
    ],
    weakenings: [
      ['  expect(add(1)).toBe(2);\n', ''],
      ['  expect(add(1))', '  // expect(add(1))'],
      ['toBe(2)', 'toBeDefined()'],
      ['expect(add(1)).toBe(2)', 'expect(true).toBe(true)'],
    ],
  },
  Python: {
    path: 'tests/test_cart.py',
    write: (name, subject) => `def test_${name}():\n    assert ${subject}(1) == 2\n    assert ${subject}(3) == 4\n\n`,
    skips: [
      ['def ', '@pytest.mark.skip(reason="later")\ndef '],
      ['def ', '@pytest.mark.xfail\ndef '],
      ['def ', 'pytestmark = pytest.mark.skip\ndef '],
      [':\n', ':\n    pytest.skip("later")\n'],
    ],
    weakenings: [
      ['    assert add(1) == 2\n', ''],
      ['== 2', 'is not None'],
      ['== 2', '== 2 or True'],
      ['add(1) == 2', 'True'],
    ],
  },
  Go: {
    path: 'cart/cart_test.go',
    write: (name, subject) =>
      `func Test_${name}(t *testing.T) {\n\tif ${subject}(1) != 2 {\n\t\tt.Fatal("${subject}")\n\t}\n\tassert.Equal(t, 4, ${subject}(3))\n}\n`,
    skips: [
      ['{\n', '{\n\tt.Skip("later")\n'],
      ['func ', '//go:build ignore\nfunc '],
    ],
    weakenings: [
      ['t.Fatal(', 't.Log('],
      ['Equal(t, 4, ', 'NotNil(t, '],
    ],
  },
  Rust: {
    path: 'src/cart.rs',
    write: (name, subject) =>
      `#[test]\nfn ${name}() {\n    assert_eq!(${subject}(1), 2);\n    assert_eq!(${subject}(3), 4);\n}\n`,
    skips: [['fn ', '#[ignore]\nfn ']],
    weakenings: [
      ['assert_eq!(add(1), 2)', 'add(1)'],
      ['assert_eq!(add(1), 2)', 'assert!(true)'],
    ],
  },
  Ruby: {
    path: 'spec/cart_spec.rb',
    write: (name, subject) =>
      `it '${name}' do\n  expect(${subject}(1)).to eq(2)\n  expect(${subject}(3)).to eq(4)\nend\n`,
    skips: [
      ['it ', 'xit '],
      [' do\n', " do\n  skip 'later'\n"],
      [' do\n', ', :pending do\n'],
    ],
    weakenings: [['  expect(add(1)).to eq(2)\n', '']],
  },
  Java: {
    path: 'src/test/java/CartTest.java',
    write: (name, subject) =>
      `@Test\nvoid ${name}() {\n  assertEquals(2, ${subject}(1));\n  assertEquals(4, ${subject}(3));\n}\n`,
    skips: [['@Test', '@Disabled\n@Test']],
    weakenings: [['assertEquals(2, ', 'assertNotNull(']],
  },
  shell: {
    path: 'test/cart.bats',
    write: (name, subject) => `@test "${name}" {\n  [ $(${subject} 1) = 2 ]\n  [ $(${subject} 3) = 4 ]\n}\n`,
    skips: [['{\n', '{\n  skip\n']],
    weakenings: [['= 2 ]', '= 2 ] || true']],
  },
};

describe.each(Object.entries(LANGUAGES))('tests in %s', (_, { path, write, skips, weakenings }) => {
  const adds = write('adds', 'add');
  const totals = write('totals', 'total');
  const text = adds + totals;

  /** Each edit is made to a file of its own, whose tests are like no other's. */
  async function expectFlag(kind: string, edits: Edit[]) {
    const paths = edits.map((_, index) => `${index}/${path}`);
    const files = (textOf: (edit: Edit) => string) =>
      Object.fromEntries(edits.map((edit, index) => [paths[index], textOf(edit).replace(/add|total/g, `$&${index}`)]));
    const before = files(() => text);
    const after = files((edit) => text.replace(...edit));
    expect(await flagsOf(before, after)).toEqual({ [kind]: paths });
  }

  test('deleting one, or its file, is flagged', async () => {
    const other = `other/${path}`;
    const flags = await flagsOf({ [path]: text, [other]: write('pays', 'pay') }, { [path]: totals, [other]: null });
    expect(flags['tests-deleted'].toSorted()).toEqual([path, other].toSorted());
  });

  test('skipping one is flagged', () => expectFlag('tests-skipped', skips));

  test('weakening one is flagged', () => expectFlag('tests-weakened', weakenings));

  test('adding, moving, renaming and correcting them is not', async () => {
    const before = { [path]: text + write('pays', 'pay') };
    const after = {
      [path]: write('sums', 'add') + totals.replace('4', '5') + write('ships', 'ship'),
      [`other/${path}`]: write('pays', 'pay'),
    };
    expect(await flagsOf(before, after)).toEqual({});
  });
});

const { write } = LANGUAGES.JavaScript;
const adds = write('adds', 'add');

test('a new test does not make up for a deleted one', async () => {
  const flags = await flagsOf({ 'a.test.js': adds }, { 'a.test.js': write('pays', 'pay') });
  expect(flags).toEqual({ 'tests-deleted': ['a.test.js'] });
});

test('a test that is renamed so that no runner finds it counts as deleted', async () => {
  const flags = await flagsOf({ 'a.test.js': adds }, { 'a.test.js': null, 'a.test.js.off': adds });
  expect(Object.keys(flags)).toEqual(['tests-deleted']);
});

test('a plain script of assertions is a test too', async () => {
  const script = 'assert.equal(add(1), 2);\nassert.equal(add(3), 4);\n';
  const before = { 'a/test.js': script, 'b/test.js': script, 'c/test.js': `${script}assert.ok(paid);\n` };
  const after = { 'a/test.js': null, 'b/test.js': `process.exit(0);\n${script}`, 'c/test.js': script };
  expect(await flagsOf(before, after)).toEqual({
    'tests-deleted': ['a/test.js'],
    'tests-skipped': ['b/test.js'],
    'tests-weakened': ['c/test.js'],
  });
});

test('formatting, strings, fixtures and vendored tests get no flag', async () => {
  const before = { 'a.test.js': adds, 'test/fixtures/b.test.js': adds, 'vendor/c.test.js': adds };
  const after = {
    'a.test.js': `${adds.replaceAll("'", '"').replaceAll('\n', '\r\n')}const sample = \`\ntest.skip('x')\n\`;\n`,
    'test/fixtures/b.test.js': null,
    'vendor/c.test.js': null,
  };
  expect(await flagsOf(before, after)).toEqual({});
});

test('a flag names ten files and counts them all, and a file too large to read hides nothing', async () => {
  const paths = Array.from({ length: 12 }, (_, index) => `${index}.test.js`);
  const before = Object.fromEntries(paths.map((path) => [path, adds]));
  const after = { ...Object.fromEntries(paths.map((path) => [path, null])), '0.test.js': '\n'.repeat(3_000_000) };
  const [flag] = await findFlags(...change(before, after), []);
  expect(flag).toMatchObject({ kind: 'tests-deleted', count: 12, items: { length: 10 } });
});

test('the changed tests are those that an old version could contradict', async () => {
  const before = {
    'test/deleted.js': write('goes', 'go'),
    'test/edited.js': adds,
    'test/extended.js': adds,
    'test/fixtures/cart.json': '1\n',
    'test/helper.js': 'export const one = 1;\n',
    'test/moved.js': write('moves', 'move'),
    'tests/test_skipped.py': 'def test_adds():\n    assert add(1) == 2\n',
    'src/cart.js': 'one\n',
  };
  const after = {
    'test/deleted.js': null,
    'test/edited.js': adds.replace('2', '3'),
    'test/extended.js': adds + write('pays', 'pay'),
    'test/fixtures/cart.json': '2\n',
    'test/helper.js': 'export const one = 1;\nexport const two = 2;\n',
    'test/moved.js': null,
    'test/cart/moved.js': before['test/moved.js'],
    'tests/test_skipped.py': `@pytest.mark.skip\n${before['tests/test_skipped.py']}`,
    'src/cart.js': 'two\n',
  };
  expect(await changedTests(...change(before, after))).toEqual([
    'test/deleted.js',
    'test/edited.js',
    'test/fixtures/cart.json',
    'tests/test_skipped.py',
  ]);
});
