import { expect, test } from 'vitest';
import { labelsOf, permission, show, task } from './samples.ts';

const EVERY_BUTTON = ['Approve', 'Always allow', 'Deny', 'Deny with a note'];
const LONG = `${'echo harmless\n'.repeat(100)}rm -r build`;

function askingFor(command: string, isPlain: boolean) {
  const exactly = { kind: 'command', command, sandboxed: false } as const;
  return show({ kind: 'decision', topic: permission(exactly, exactly), task }, { isPlain });
}

test('a command that can be neither shown nor attached cannot be approved', async () => {
  const card = await askingFor(LONG, true);
  expect(card.content).not.toContain('rm -r build');
  expect(card.content).toContain('command.txt could not be attached.');
  expect(labelsOf(card)).toEqual(['Deny', 'Deny with a note']);
});

test('a command that is attached whole, or shown whole, can be', async () => {
  const attached = await askingFor(LONG, false);
  expect(attached.files.map(({ data }) => String(data))).toEqual([LONG]);
  expect(labelsOf(attached)).toEqual(EVERY_BUTTON);
  expect(labelsOf(await askingFor('rm -r build', true))).toEqual(EVERY_BUTTON);
});
