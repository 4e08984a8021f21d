import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../sandbox/attempt.ts';
import { askBot } from '../control/client.ts';
import { words } from '../words.ts';

/** Returns once the bot has stored the post, and prints nothing, as a script would want. */
export async function notify(text: string, { team, file }: { team?: string; file?: string }): Promise<void> {
  if (file !== undefined && !attempt(() => statSync(file).isFile())) throw new Error(words.control.notAFile(file));
  await askBot({ ask: 'notify', text, team, file: file && resolve(file) }, z.object({}));
}
