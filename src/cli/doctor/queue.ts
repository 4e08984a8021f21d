import { pino } from 'pino';
import { type Finding, failed, passed, warned } from '../../app/checks.ts';
import { explainError, wording } from '../../app/terminal.ts';
import { exactVersion, folderId } from '../../app/workers/identity.ts';
import type { Paths } from '../../system/paths.ts';
import { PacketQueue } from '../../workers/queue.ts';
import { Rejected } from '../../workers/rejection.ts';

/** Only looks, so it is safe beside a running bot or worker. */
export async function inspectQueue(url: string, paths: Paths, role: 'bot' | 'worker'): Promise<Finding> {
  const words = wording.workers;
  await using queue = new PacketQueue(url, pino({ enabled: false }));
  try {
    const trouble = await queue.opened;
    if (trouble) return failed(words.unreachable(new URL(url).host, trouble));
    const bot = await queue.findBot(exactVersion());
    if (role === 'worker') return bot ? passed(words.botFound(bot.name)) : warned(words.noBot);
    if (bot && bot.folder !== folderId(paths)) throw new Rejected({ code: 'other-bot', name: bot.name });
    return passed(words.queueWorks);
  } catch (error) {
    return failed(explainError(error));
  }
}
