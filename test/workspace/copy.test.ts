import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createSecrets } from '../../src/system/secrets.ts';
import { learnSecrets } from '../../src/workspace/copy.ts';
import { writeFiles } from '../rig/project.ts';

const NOBODY = 65_534;

it('learns the secrets beside a file that it may not read, so that the bot still starts', async () => {
  const project = mkdtempSync(join(tmpdir(), 'copy-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  writeFiles(project, { 'certs/a.key': 'closed-to-the-bot', 'certs/b.env': 'TOKEN=open-to-the-bot' });
  chmodSync(project, 0o755);
  chmodSync(join(project, 'certs/a.key'), 0);
  const secrets = createSecrets();

  // Root may read anything.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid?.(NOBODY);
  await learnSecrets(secrets, project, ['certs']).finally(() => isRoot && process.seteuid?.(0));

  expect(secrets.mask('closed-to-the-bot open-to-the-bot')).toBe('closed-to-the-bot [masked]');
});
