import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { execa } from 'execa';
import { askBot } from '../../app/control/client.ts';
import { logsAnswer } from '../../app/control/protocol.ts';

const LINES = '40';

export async function logs(team: string, member: string | undefined, { follow }: { follow?: boolean }): Promise<void> {
  const { files } = await askBot({ ask: 'logs', team, member }, logsAnswer);
  const folder = dirname(files[0]);
  // The owner is free to delete the logs, and one that is gone is merely empty.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of files) appendFileSync(file, '', { mode: 0o600 });
  // `-F` follows a log through its rotation.
  const args = ['-n', LINES, ...(follow ? ['-F'] : []), '--', ...files.map((file) => basename(file))];
  process.exitCode = (await execa('tail', args, { cwd: folder, stdio: 'inherit', reject: false })).exitCode;
}
