import { generateKeyPairSync } from 'node:crypto';
import { expect, it } from 'vitest';
import { createSecrets } from '../../src/system/secrets.ts';

const { mask } = createSecrets();
const filler = (length: number): string => 'a1B2'.repeat(length).slice(0, length);

it.each([
  ['Discord', `M${filler(25)}.${filler(6)}.${filler(38)}`],
  ['Anthropic', `sk-ant-api03-${filler(80)}`],
  ['OpenAI', `sk-proj-${filler(48)}`],
  ['GitHub', `ghp_${filler(36)}`],
  ['AWS', `AKIA${filler(16).toUpperCase()}`],
  ['Slack', `xoxb-${filler(30)}`],
  ['npm', `npm_${filler(36)}`],
  ['JWT', `eyJ${filler(20)}.eyJ${filler(40)}.${filler(43)}`],
])('masks a %s token and nothing around it', (_, token) => {
  expect(mask(`KEY=${token};rm -r x`)).toBe('KEY=[masked];rm -r x');
});

it('masks the password in an address', () => {
  expect(mask('postgres://app:hunter2@db/app')).toBe('postgres://app:[masked]@db/app');
});

it('masks a private key, also inside JSON', () => {
  const key = String(
    generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey.export({ type: 'pkcs8', format: 'pem' }),
  );
  expect(mask(key)).toMatch(/^-----BEGIN PRIVATE KEY-----(\n\[masked\])+\n-----END PRIVATE KEY-----\n$/);
  expect(mask(JSON.stringify(key))).toBe(JSON.stringify(mask(key)));
});

it.each([
  'echo -----BEGIN PRIVATE KEY-----\nrm -rf work\necho -----END PRIVATE KEY-----',
  'echo http://a:$(reboot)@b http://a:b;reboot;@c',
  'git switch task-runner-with-a-rather-long-and-descriptive-name',
])('hides no part of %j', (command) => expect(mask(command)).toBe(command));

it('hides no command that poses as the last line of a key', () => {
  expect(mask(`echo PRIVATE KEY-----\n${filler(64)}\nreboot\n-----END`)).toContain('\nreboot\n');
});

it('masks known values, longest first, and ignores short ones', () => {
  const secrets = createSecrets();
  for (const value of ['correct.horse', 'correct.horse "battery"', 'true', '']) secrets.add(value);
  expect(secrets.mask('correct.horse "battery", correct-horse, true')).toBe('[masked], correct-horse, true');
  expect(secrets.mask(JSON.stringify('correct.horse "battery"'))).toBe('"[masked]"');
});

it.each(['plain words ', 'M', 'eyJ', 'sk-ant-', '://a:', `PRIVATE KEY-----\n${filler(64)}`])(
  'takes linear time over 10 MB of %j',
  (piece) => {
    const before = process.threadCpuUsage();
    mask(piece.repeat(10_000_000 / piece.length));
    expect(process.threadCpuUsage(before).user / 1000).toBeLessThan(4000);
  },
);
