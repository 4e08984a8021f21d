import { expect, test } from 'vitest';
import { checkStatusOf } from '../../../src/core/checks/record.ts';
import { type Row, SCHEMAS, TABLES } from '../../../src/core/state.ts';
import { FORMAT } from '../../../src/engine/store/migrate.ts';
import { copyOfFixture, recordsIn, withStore } from './files.ts';
import { samplesOf } from './samples.ts';

/** Each record of a fixture as it was written, beside the same record as this release reads it. */
function opened(format: number) {
  return withStore(copyOfFixture(format), async (store) => {
    const live = await store.load();
    const records = recordsIn(copyOfFixture(format));
    return Promise.all(
      records.map(async (old) => ({ ...old, now: live[old.table][old.id] ?? (await store.recall(old.table, old.id)) })),
    );
  });
}

/** `path=value` for every plain value in a record. */
function leavesOf(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return value === undefined ? [] : [`${path}=${value}`];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

test('the newest fixture has every kind of record, with every field and choice', () => {
  const held = new Set(recordsIn(copyOfFixture(FORMAT)).flatMap(({ table, row }) => leavesOf(row, table)));
  const needed = TABLES.flatMap((table) => samplesOf(SCHEMAS[table]).flatMap((row) => leavesOf(row, table)));
  const missing = new Set(needed).difference(held);
  expect([...missing], 'add a migration step, then run make-fixture.ts').toEqual([]);
});

test('a file of the newest format opens unchanged', async () => {
  for (const { table, id, row, now } of await opened(FORMAT)) expect(now, `${table} ${id}`).toEqual(row);
});

test.for(Array.from({ length: FORMAT - 1 }, (_, index) => index + 1))(
  'a file of format %i opens whole',
  async (format) => {
    const renamed = { waiting: 'asking', watching: 'polling', gathering: 'merging' };
    const valuesOf = (row) => leavesOf(row).map((leaf) => leaf.split('=')[1]);
    for (const { table, id, row, now } of await opened(format)) {
      expect(now, `${table} ${id}`).toBeDefined();
      // A task keeps only the fields of its own state, which the next test covers.
      if (table === 'tasks' && format === 1) continue;
      // A reminder was a copy of its decision's post, and is now an empty summary.
      if (row.view?.kind === 'reminder') delete row.view;
      const left = valuesOf(now);
      // These have a new shape, which the last test covers.
      const isReshaped = (leaf: string) =>
        format === 1 &&
        (/\.(verdict|recheck)=/.test(leaf) ||
          (leaf.includes('.check.command=') && !JSON.stringify(now).includes('"commit":""')));
      const kept = leavesOf(row).filter((leaf) => !isReshaped(leaf));
      const lost = kept
        .map((leaf) => leaf.split('=')[1])
        .filter((value) => {
          const at = left.findIndex(
            (other) => other === value || other === (renamed[value] ?? (value === 'wrap-up' && 'batch')),
          );
          return at < 0 || left.splice(at, 1).length === 0;
        });
      expect(lost, `${table} ${id}`).toEqual([]);
    }
  },
);

test('a task of format 1 keeps all that it had, and all that its state needs', async () => {
  const tasks = (await opened(1)).filter(({ table }) => table === 'tasks');
  for (const { row: old, now } of tasks) {
    const { state, conversation, git, grants, progress, retryCounts, sandbox, hasRun, result, ...plain } =
      now as Row<'tasks'>;
    expect(sandbox).toEqual({ generation: 0, jobs: [] });
    const { inbox, history: heard, ...session } = conversation;
    const { mergeInto: gatherInto, artifacts, insisted, asked, ...clone } = git;
    const { conflicts, leftovers, reviews, ...strikes } = retryCounts;
    expect([artifacts, insisted, asked, conflicts, leftovers, reviews]).toEqual([[], [], [], 0, 0, 0]);
    expect([hasRun, result?.changes]).toEqual([old.startedAt !== undefined, old.result?.changes]);
    const { latest, ...notes } = progress;
    const {
      next,
      checkConsent,
      notBefore,
      decision,
      parkAt,
      watch,
      inFlight,
      step,
      endedAt,
      state: kind,
      ...rest
    } = old;
    expect({
      ...{ ...plain, ...session, ...clone, ...notes, inbox, heard, gatherInto },
      ...{ grants: grants.actions, hosts: grants.hosts, progress: latest, strikes, result: old.result },
    }).toEqual(rest);

    const run = { member: old.member ?? '', step, inFlight };
    expect(state).toEqual(
      {
        queued: { kind, next, consent: checkConsent, notBefore },
        preparing: { kind, next, consent: checkConsent },
        working: { kind, run },
        waiting: {
          kind: 'asking',
          decision: decision ?? '',
          held: parkAt && { run, until: parkAt },
          poll: watch,
          next,
        },
        watching: watch ? { kind: 'polling', poll: watch } : { kind: 'queued', next },
        checking: { kind, consent: checkConsent, inFlight },
        gathering: { kind: 'merging', decision },
        blocked: { kind, decision: decision ?? '' },
      }[kind] ?? { kind, endedAt: endedAt ?? old.createdAt },
    );
  }
  expect(new Set(tasks.map(({ row }) => row.state)).size).toBe(10);
});

test('a verdict of format 1 says what it said, but is about no commit, so that a merge checks again', async () => {
  const status = { passed: 'passed', unchecked: 'unchecked', 'base-fails': 'failed' };
  const seen = new Set();
  for (const { table, row: old, now } of await opened(1)) {
    const said = table === 'outcomes' ? old.check?.verdict : old.result?.verdict;
    const verdict = table === 'outcomes' ? now.verdict : now.result?.verdict;
    if (said) expect([checkStatusOf(verdict), verdict?.commit ?? '']).toEqual([status[said], '']);
    if (table === 'merges') expect(now.checks).toBe(old.verdict === 'base-fails' ? 'never' : 'always');
    seen.add(said);
  }
  expect(seen).toEqual(new Set([undefined, ...Object.keys(status)]));
});
