import type { Git } from '../git.ts';
import { type ChangedFile, readChanges } from './changed-files.ts';
import { TEST_FOLDER } from './file-kinds.ts';
import { readTests, SKIPPED, type Test } from './read-tests.ts';
import { syntaxOf } from './test-syntax.ts';

/** Paths, by what was done to the tests in them. */
export type TestChanges = Record<'deleted' | 'skipped' | 'weakened', string[]>;

/** What is left of a file once the tests that did not change are set aside. */
interface Difference {
  path: string;
  pairs: [before: Test, after: Test][];
  removed: Test[];
  added: Test[];
  commentedOut: Set<number>;
}

/** A removed test is compared with only this many new ones: those that share its rarest lines. */
const MOST_CANDIDATES = 20;

/** A test is followed to another file only within this many changed lines, so that no change can fill the memory. */
const MOST_LINES_AT_ONCE = 200_000;

export async function findTestChanges(git: Git, files: ChangedFile[]): Promise<TestChanges> {
  const relevant = files.filter(({ before, path }) => syntaxOf(path) ?? (before && syntaxOf(before.path)));
  const judged: TestChanges[] = [];
  const batch: Difference[] = [];
  let lines = 0;
  for await (const [file, before, after] of readChanges(git, relevant)) {
    const difference = compare(file, before, after);
    batch.push(difference);
    for (const test of [difference.pairs, difference.removed, difference.added].flat(2)) lines += test.lines.length + 1;
    if (lines < MOST_LINES_AT_ONCE) continue;
    judged.push(judge(batch.splice(0)));
    lines = 0;
  }
  judged.push(judge(batch));
  const all = (kind: keyof TestChanges): string[] => judged.flatMap((changes) => changes[kind]);
  return {
    deleted: [...all('deleted'), ...relevant.flatMap(movedOutOfTests)],
    skipped: all('skipped'),
    weakened: all('weakened'),
  };
}

/** A runner that looks in the tests' folder no longer finds it. */
function movedOutOfTests({ before, after }: ChangedFile): string[] {
  return before && after && TEST_FOLDER.test(before.path) && !TEST_FOLDER.test(after.path) ? [before.path] : [];
}

/** Whether a file kept every line, and gained none inside a test that it had. */
export function onlyAdds(file: ChangedFile, before: string, after: string): boolean {
  // An empty text may stand for a file too large to read.
  if (!before || without(before.split('\n'), after.split('\n')).length > 0) return false;
  const { pairs, removed } = compare(file, before, after);
  return removed.length === 0 && pairs.every(([old, current]) => old.name === 0 && old.skipped === current.skipped);
}

function judge(differences: Difference[]): TestChanges {
  const unclaimed = new Set(differences.flatMap(({ added }) => added));
  const newAssertions = new Set([...unclaimed].flatMap(({ assertions }) => assertions));
  for (const [before, after] of differences.flatMap(({ pairs }) => pairs)) {
    for (const line of without(after.assertions, before.assertions)) newAssertions.add(line);
  }
  followMoves(differences, unclaimed);

  const paths = (holds: (difference: Difference) => boolean): string[] =>
    differences.filter(holds).map(({ path }) => path);
  const isLost = ({ assertions }: Test): boolean =>
    assertions.length === 0 || !assertions.every((line) => newAssertions.has(line));
  return {
    deleted: paths(({ removed, commentedOut }) => removed.some((test) => !commentedOut.has(test.name) && isLost(test))),
    skipped: paths(
      ({ pairs, removed, added, commentedOut }) =>
        pairs.some(([before, after]) => after.skipped > before.skipped) ||
        removed.some(({ name }) => commentedOut.has(name)) ||
        added.some((test) => unclaimed.has(test) && test.skipped === SKIPPED.always),
    ),
    weakened: paths(({ pairs }) => pairs.reduce((sum, pair) => sum + strengthLost(...pair, newAssertions), 0) > 0),
  };
}

function compare(file: ChangedFile, oldText: string, newText: string): Difference {
  const before = readTests(file.before?.path ?? file.path, oldText);
  const after = readTests(file.path, newText);
  const content = ({ name, skipped, lines }: Test): string => `${name} ${skipped} ${lines}`;
  const changed = pairBy(content, before.tests, after.tests);
  const { pairs, removed, added } = pairBy(({ name }) => name, changed.removed, changed.added);

  if (!file.before) added.push(after.rest);
  else if (file.after && syntaxOf(file.path)) pairs.push([before.rest, after.rest]);
  else if (before.tests.length === 0 && before.rest.assertions.length > 0) removed.push(before.rest);
  return { path: file.path, pairs, removed, added, commentedOut: after.commentedOut.difference(before.commentedOut) };
}

function pairBy<T>(key: (item: T) => unknown, before: T[], after: T[]): { pairs: [T, T][]; removed: T[]; added: T[] } {
  const waiting = Map.groupBy(after.toReversed(), key);
  const pairs: [T, T][] = [];
  const removed: T[] = [];
  for (const item of before) {
    const partner = waiting.get(key(item))?.pop();
    if (partner === undefined) removed.push(item);
    else pairs.push([item, partner]);
  }
  return { pairs, removed, added: [...waiting.values()].flat() };
}

/** A removed test was moved or renamed if a new one has its name, or more than half of its lines. */
function followMoves(differences: Difference[], unclaimed: Set<Test>): void {
  if (differences.every(({ removed }) => removed.length === 0)) return;
  const holders = new Map<number, Test[]>();
  for (const test of unclaimed) {
    for (const key of new Set([test.name, ...test.lines])) holders.getOrInsert(key, []).push(test);
  }

  function successorOf({ name, lines }: Test): Test | undefined {
    const own = new Set(lines);
    const rarestFirst = [name, ...own].map((key) => holders.get(key) ?? []).sort((a, b) => a.length - b.length);
    const candidates = Iterator.concat(...rarestFirst)
      .filter((test) => unclaimed.has(test))
      .take(MOST_CANDIDATES);
    const scored = candidates.map((test) => {
      const share = own.intersection(new Set(test.lines)).size / (own.size || 1);
      return { test, score: share + Number(name !== 0 && test.name === name) };
    });
    return scored
      .filter(({ score }) => score > 0.5)
      .toArray()
      .sort((a, b) => b.score - a.score)[0]?.test;
  }

  for (const difference of differences) {
    difference.removed = difference.removed.filter((test) => {
      const successor = successorOf(test);
      if (!successor) return true;
      unclaimed.delete(successor);
      difference.pairs.push([test, successor]);
      return false;
    });
  }
}

/** An assertion that went to another test is not lost. A new test does not make up for one that is. */
function strengthLost(before: Test, after: Test, newAssertions: Set<number>): number {
  const lost = without(before.assertions, after.assertions).filter((line) => !newAssertions.has(line));
  return lost.length - without(after.assertions, before.assertions).length;
}

function without<T>(lines: T[], others: T[]): T[] {
  return pairBy((line) => line, lines, others).removed;
}
