// A team whose project has a remote on the GitHub stand-in.
import { onTestFinished } from 'vitest';
import { startGitHub } from '../../rig/github/index.ts';
import { report, type Step, type World, type WorldOptions, write } from '../../rig/setup.ts';
import { MINUTE, stage } from '../../scenarios/stage.ts';

export const TASK = 'Add sums';
/** The member's first two turns, which every pull request here starts from. */
export const firstWork = [write('sum.sh', 'echo $(($1 * $2))\n'), report('done', 'Add two numbers.')];
export const fix = (content: string, file = 'sum.sh') => [write(file, content), report('done', 'Mend the sum.')];

const READING = /^GET .*\/pulls\/\d+$/;

export async function stageOnGitHub(
  setUp: (options?: WorldOptions) => Promise<World>,
  { env, owner = 'olivia', ...options }: { env?: NodeJS.ProcessEnv; owner?: string } & Record<string, unknown> = {},
) {
  const github = await startGitHub();
  onTestFinished(() => github[Symbol.asyncDispose]());
  const world = await setUp({ env: { ...github.env, ...env } });
  const files = { 'sum.sh': 'echo 0\n', 'README.md': '# Shop\n' };
  const team = await stage(world, { files, members: 'ann', ...options });
  await team.me.command('settings', { setup: 'true' });
  const repo = github.createRepo(`${owner}/shop`, { from: team.project.path });
  repo.addAsRemote(team.project.path);

  async function advance(ms: number) {
    github.advance(ms);
    await world.advance(ms);
  }

  /** Moves time on until the bot reads a pull request again. A move made just before its wait began does not count. */
  async function poll() {
    const before = github.requests(READING).length;
    await world.eventually(async () => {
      await world.bot.timerSet(0.75 * MINUTE);
      await advance(MINUTE);
      return github.until(() => github.requests(READING).length > before, { timeoutMs: 1000 }).catch(() => false);
    });
  }

  return {
    ...team,
    world,
    github,
    repo,
    advance,
    poll,
    /** By the second reading, the first has had its effect. */
    async pollTwice() {
      await poll();
      await poll();
    },
    /** Has the first work done and a pull request opened for it. `later` is what the member does when it comes back. */
    async openPull(later: Step[] = []) {
      await team.assign(TASK, [...firstWork, ...later]);
      await team.tap('Open PR');
      await world.discord.message('Pull request open');
      return github.until(() => repo.pulls.at(-1));
    },
    /** Resolves once the bot has made that many pushes, and has heard that the last one went through. */
    async pushed(count: number) {
      await github.until(() => repo.pushes.length >= count);
      await world.discord.until(() => world.discord.messages().filter(isPushed).length >= count - 1);
    },
    inbox: async () => (await team.me.command('inbox')).message?.text,
  };
}

const isPushed = ({ text }: { text: string }) => text.includes('Pushed to');
