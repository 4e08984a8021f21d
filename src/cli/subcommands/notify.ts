import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { askBot } from '../../app/control/client.ts';
import { words } from '../../app/words.ts';
import { attempt } from '../../system/errors.ts';

/** Returns once the bot has stored the post, and prints nothing, as a script would want. */
export async function notify(text: string, { team, file }: { team?: string; file?: string }): Promise<void> {
  if (file !== undefined && !attempt(() => statSync(file).isFile())) throw new Error(words.control.notAFile(file));
  await askBot({ ask: 'notify', text, team, file: file && resolve(file) }, z.object({}));
}
