import type { MessageView } from '../rig/discord/index.ts';
import type { World } from '../rig/world.ts';

/** A paused team posts its tasks' cards and starts no process, which is all that most tests of Discord need. */
export async function pausedTeam({ discord }: World, name = 'web'): Promise<MessageView> {
  await discord.owner.command('create', { name, members: 'felix, chris: reviewer' });
  await discord.owner.command('pause', { team: name });
  return discord.message(new RegExp(`${name}.*Paused`, 's'));
}

/** Assigns a task, and gives its card, whose `channelId` is the task's thread. */
export async function taskCard({ discord }: World, task: string): Promise<MessageView> {
  const { content } = await discord.owner.command('assign', { task, member: 'felix' });
  const number = /#\d+/.exec(content)?.[0];
  return discord.message(({ text, buttons }) => text.includes(`${number} queued`) && buttons.includes('Cancel'));
}

/** Keeps moving the bot's clock until `look` finds something, to get through a back-off of any length. */
export async function hurry<T>(world: World, look: () => T, stepMs = 60_000): Promise<void> {
  for (let steps = 0; steps < 100; steps++) {
    if (await world.discord.changes.within(100, look)) return;
    await world.advance(stepMs);
  }
  await world.discord.until(look);
}
