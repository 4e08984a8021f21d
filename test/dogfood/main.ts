// A scripted team of three changes a clone of this repository, with its real install and its real tests.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import type { MessageView } from '../rig/discord/index.ts';
import { sandboxWorks } from '../rig/sandbox.ts';
import { startWorld, type World } from '../rig/world.ts';
import { registrySettings } from './registry.ts';
import { ASSIGNMENTS } from './tasks.ts';

const REPOSITORY = join(import.meta.dirname, '../..');
const SETUP = 'npm ci';
const CHECK = 'npx vitest run test/core test/language';
const TIMEOUT_MS = 10 * 60_000;

const say = (news: string) => console.log(`${(performance.now() / 1000).toFixed(0).padStart(4)} s  ${news}`);

async function work({ discord, model, bot, paths, env }: World): Promise<void> {
  const project = join(paths.projects, 'teamlead');
  const git = (...args: string[]) => execaSync('git', args, { env, extendEnv: false }).stdout;
  git('clone', '--no-hardlinks', REPOSITORY, project);
  git('-C', project, 'checkout', '-B', 'main');
  writeFileSync(join(paths.home, '.npmrc'), registrySettings());
  await bot.start();

  const me = discord.owner;
  await me.command('create', { name: 'self', members: 'ann, bob, cat', project: 'teamlead', check: CHECK });
  await me.command('settings', { setup: SETUP });
  for (const { member, task, after, steps } of ASSIGNMENTS) {
    model.member(`<task>\n${task}`, steps);
    say((await me.command('assign', { member, task, ...(after && { after }) })).content.replaceAll('\n', ' '));
  }

  /** Gives up as soon as the bot asks for anything but a merge. */
  async function cardWhere(fits: (card: MessageView) => boolean): Promise<MessageView> {
    const isSetback = ({ buttons, content }: MessageView) =>
      buttons.includes('Retry') || buttons.includes('Approve') || content.includes('Not merged');
    const wait = { channel: discord.channelId, timeoutMs: TIMEOUT_MS };
    const card = await discord.message((card) => fits(card) || isSetback(card), wait);
    assert(!isSetback(card), card.content);
    return card;
  }

  // The second task's merge takes the first with it.
  for (const number of [3, 2]) {
    const outcome = await cardWhere(({ content }) => content.includes(`#${number} done`));
    assert.match(outcome.content, /check passed/);
    say(`#${number} is done and its check passed; tapping Merge`);
    await me.tap(outcome, 'Merge');
    await cardWhere(({ id, content }) => id === outcome.id && content.includes('Merged into main'));
    say(`#${number} is merged`);
  }

  const failedChecks = discord.messages().filter(({ content }) => content.startsWith('🧪'));
  assert.equal(failedChecks.length, 1, 'the wrong test fails the check once');
  for (const { file } of ASSIGNMENTS) assert(existsSync(join(project, file)), `${file} is in the checkout`);
  assert.equal(git('-C', project, 'status', '--porcelain'), '');
  assert.deepEqual([...discord.violations, ...model.errors], []);
  console.log(`\n${git('-C', project, 'log', '--graph', '--format=%an: %s', 'origin/HEAD..main')}`);
}

assert(sandboxWorks, 'This needs the sandbox: bubblewrap and user namespaces.');
const world = await startWorld({ start: false });
try {
  await work(world);
} catch (error) {
  console.error(world.report());
  throw error;
} finally {
  await world.close();
}
