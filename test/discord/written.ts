// What came of a message that a person wrote.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '../../demo/markdown.ts';
import type { World } from '../rig/world.ts';

/** The bot's reply, as it reads. */
export async function answerTo({ discord }: World, { id }: { id: string }): Promise<string> {
  return plainText((await discord.message(({ replyTo }) => replyTo === id)).content, {}).trim();
}

/** The log of `pausedTeam`'s first member, once it holds `text`. */
export async function logged(world: World, text: string): Promise<string> {
  await world.eventually(() => world.memberLog('web', 'felix').includes(text));
  return world.memberLog('web', 'felix').replaceAll(' ⏎ ', '\n');
}

/** The contents of each stored file of this name. */
export function uploads({ paths }: World, name: string): string[] {
  return globSync(join(paths.data, 'uploads/*', name)).map((path) => readFileSync(path, 'utf8'));
}
