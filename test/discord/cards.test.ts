import { describe, expect, test } from 'vitest';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import type { Message } from '../../src/discord/outbound/compose.ts';
import { ASKER, entryOf, everyView, labelsOf, outcomeOf, permission, show, task } from './samples.ts';

const npmTest = permission(
  { kind: 'command', command: 'npm test -- login', sandboxed: false },
  { kind: 'prefix', words: ['npm', 'test'], sandboxed: false },
);

describe('a decision', () => {
  test('says who wants what within the 100 characters of a lock screen', async () => {
    const card = await show({ kind: 'decision', topic: npmTest, task });
    expect(card.content.slice(0, 100)).toMatch(/felix \(#3\) asks to run outside the sandbox.*npm test -- login/s);
    expect(card.content).toContain('Always allow, for this team: `npm test …` outside the sandbox');
    expect(labelsOf(card)).toEqual(['Approve', 'Always allow', 'Deny', 'Deny with a note']);
  });

  test('says who chose what once it is made, and loses its buttons', async () => {
    const resolution = { choice: 'deny', by: { id: ASKER, name: 'Sam' } } as const;
    const card = await show({ kind: 'decision', topic: npmTest, task, resolution });
    expect(card.content).toContain('Denied by Sam');
    expect(card.components).toEqual([]);
  });

  test('writes out options that are too long for their buttons', async () => {
    const long = 'Keep the old table and migrate its rows lazily, on first read';
    const topic = { kind: 'question', question: 'How?', options: [long, 'Drop it'] } as const;
    const card = await show({ kind: 'decision', topic: { ...topic, options: [...topic.options] }, task });
    expect(card.content).toContain(`1. ${long}`);
    expect(labelsOf(card)).toEqual([expect.stringMatching(/^1\. Keep.*…$/), '2. Drop it', 'Reply']);
  });

  test('fits a plan of twelve tasks on a phone, with the briefs attached', async () => {
    const brief = 'Do this with care. '.repeat(200).trim();
    const plan = everyView(brief).find((view) => view.kind === 'decision' && view.topic.kind === 'plan');
    const card = await show(plan ?? expect.unreachable());
    const lines = card.content.split('\n');
    expect(lines).toHaveLength(15);
    expect(lines.slice(2, -1).every((line) => line.length <= 60)).toBe(true);
    expect(String(card.files[0]?.data)).toContain(brief);
    expect(labelsOf(card)).toEqual(['Start', 'Revise', 'Cancel']);
  });
});

describe('an outcome', () => {
  const card = (fields: Partial<Outcome>): Promise<Message> =>
    show({ kind: 'outcome', outcome: outcomeOf(fields), task });
  const work = outcomeOf().work ?? expect.unreachable();
  const by = { id: ASKER, name: 'Sam' };

  test.each<[string, Partial<Outcome>, string]>([
    ['changes to a project with a remote', {}, 'Merge, Diff, Open PR, Details, Reply, Discard'],
    ['no remote', { work: { ...work, hasRemote: false } }, 'Merge, Diff, Details, Reply, Discard'],
    ["the bot's own repository", { work: { ...work, project: undefined } }, 'Diff, Details, Reply'],
    ['no changes', { work: undefined }, 'Details, Reply'],
    ['a merge under way', { merge: { status: 'merging', by } }, 'Diff, Details, Reply'],
    [
      'an open pull request',
      { pullRequest: { status: 'opened', url: 'https://x.test' } },
      'Merge, Diff, Details, Reply, Discard',
    ],
    [
      'a refused merge',
      { merge: { status: 'refused', obstacle: { kind: 'check-denied' } } },
      'Merge, Diff, Open PR, Details, Reply, Discard',
    ],
    [
      'a refused merge with no project',
      { work: { ...work, project: undefined }, merge: { status: 'refused', obstacle: { kind: 'check-denied' } } },
      'Merge, Diff, Details, Reply, Discard',
    ],
    ['a wrap-up', { kind: 'batch' }, ''],
  ])('offers what applies to %s', async (_, fields, labels) => {
    expect(labelsOf(await card(fields)).join(', ')).toBe(labels);
  });

  test("shows three lines of the lead's summary, and attaches a longer one", async () => {
    const { content, files } = await card({ summary: 'one\ntwo\n\nthree\nfour' });
    expect(content).toContain('> one\n> two\n> three…');
    expect(String(files[0]?.data)).toContain('four');
  });

  test('quotes the member by name when the lead has no summary', async () => {
    expect((await card({})).content).toContain('> **felix:** Sessions now survive a refresh.');
  });

  test("shows a failure's reason, not its stack", async () => {
    const output = `1 failing\n\nexpected 200, got 500\n${'    at run (node:events:1:1)\n'.repeat(20)}Exit code 1.`;
    const { content } = await card({ verdict: { commit: 'b', failure: { cause: 'failed', output } } });
    expect(content).toContain('1 failing\nexpected 200, got 500\nExit code 1.');
  });

  test('gives the measured facts, the base and the tasks included', async () => {
    const { content } = await card({ verdict: undefined, work: { ...work, tasks: [1, 3] } });
    expect(content).toContain('not checked · 2 files changed (+10 −3) · $0.42');
    expect(content).toContain('Merge takes #1, #3 into main');
  });
});

test('a Chinese card has no English in it', async () => {
  const names =
    /Fix the login|felix|chris|Sam|web|main|team\/web|guarded|git|stash|Write|team(lead)? \w+|Claude Code|GitHub|Asia\/Shanghai|https\S+|\w+\.(md|txt)/g;
  for (const view of everyView('内容')) {
    const card = await show(view, { language: 'zh' });
    expect([card.content, ...labelsOf(card)].join().replace(names, '')).not.toMatch(/[a-z]{3}/i);
  }
});

test("a note that comes with a proposal is not taken for the lead's failure", async () => {
  const { content } = await show({ kind: 'lead', text: '', remembered: ['Use tabs.'] });
  expect(content).toMatch(/^-# 📌 Remembered: Use tabs/);
});

test('a summary does not show the titles of another channel', async () => {
  const entries = [entryOf({ subject: 'Here' }), entryOf({ subject: 'Private', channelId: '999' })];
  const { content } = await show({ kind: 'summary', cause: 'reminder', covers: ['o1', 'o2'], entries, news: [] });
  expect(content).toContain('web #3 ready to merge · Here\n✅ ready to merge · <#999>');
});
