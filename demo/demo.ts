import type { Language } from '../src/core/values.ts';
import { WORDING } from '../src/language/wording.ts';
import { startWorld, type WorldOptions } from '../test/rig/world.ts';
import { LINES } from './story/lines.ts';
import { scriptModel } from './story/model.ts';
import { SHOP } from './story/shop.ts';

export type Demo = Awaited<ReturnType<typeof setUpDemo>>;

/** A world with the sample project, a scripted model and a user who speaks `language`. The bot is not started yet. */
export async function setUpDemo(language: Language, options: Pick<WorldOptions, 'env'> = {}) {
  const lines = LINES[language];
  const world = await startWorld({ ...options, start: false });
  const { discord, model, bot } = world;
  const user = discord.user({ id: discord.owner.id, username: lines.user, locale: lines.locale });
  scriptModel(model, lines);

  async function close() {
    // Where the rig cannot list processes, only the bot can end what it started. If it hangs, it is killed below.
    await bot.stop().catch(() => undefined);
    await world.close();
  }

  try {
    return {
      world,
      user,
      language,
      lines,
      t: WORDING[language],
      project: world.project('shop', SHOP),
      /** What a mention of each id shows. */
      names: (): Record<string, string> => ({
        [user.id]: lines.user,
        [discord.botId]: 'teamlead',
        [discord.channelId]: 'general',
        ...Object.fromEntries(discord.threads().map(({ id, name }) => [id, name])),
      }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
