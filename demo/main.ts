// `npm run demo`: the real bot and real Claude Code, between a stand-in for Discord and a scripted model.
import { homedir } from 'node:os';
import { styleText } from 'node:util';
import { Command, Option } from 'commander';
import type { Language } from '../src/core/values.ts';
import { type Demo, setUpDemo } from './demo.ts';
import { LIVE_BUDGET_USD, liveEnvironment } from './live.ts';
import { narrate } from './narrator.ts';
import { servePreview } from './preview/server.ts';
import { createTeam, playStory } from './story/play.ts';

const BEAT_MS = 1200;

const program = new Command('npm run demo --')
  .addOption(new Option('--language <code>', 'what the team speaks').choices(['en', 'zh']).default('en'))
  .option('--live', 'use your own model credentials in place of the scripted model')
  .parse();
const { language, live } = program.opts<{ language: Language; live?: true }>();
const env = live && liveEnvironment(process.env, homedir());
if (live && !env) {
  program.error('--live needs a key: set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`.', {
    exitCode: 2,
  });
}

const interrupted = new Promise((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});
const demo = await setUpDemo(language, { env });
try {
  await Promise.race([live ? runLive(demo) : runScripted(demo), interrupted]);
} finally {
  await demo.close();
}
// An interrupted story is still waiting for its next card.
process.exit();

async function runScripted(demo: Demo) {
  const { isTTY } = process.stdout;
  console.log('The bot, Claude Code, git and the checks are real. Discord is a stand-in.');
  console.log('The model is scripted, and its costs are made up.');
  await demo.world.bot.start();
  const narrator = narrate(demo);
  await playStory(demo, { onAction: narrator.action, onAnswer: narrator.answer, beatMs: isTTY ? BEAT_MS : 0 });
  narrator.stop();
  console.log(`\nThe project's main branch is now:\n${demo.project.git('log', '--format=  %h %s')}`);
  if (isTTY) await handOver(demo, 'Two results still wait for Merge. Or type /team and give a task of your own.');
}

/** No story is played: a script must not spend the visitor's money, nor approve what a real model asks for. */
async function runLive(demo: Demo) {
  console.log(`Discord is a stand-in. The model is real and billed to you; a team pauses at $${LIVE_BUDGET_USD}.`);
  await demo.world.bot.start();
  await createTeam(demo);
  await handOver(demo, `Try: /team assign task: ${demo.lines.cart.task}`);
}

async function handOver(demo: Demo, tip: string) {
  const preview = await servePreview(demo);
  console.log(
    `\nYour turn. Open ${styleText('bold', preview.url)}\n${tip}\nCtrl-C ends the demo and deletes its files.`,
  );
  await interrupted;
  preview.close();
}
