// `npm run demo`: the real bot and real Claude Code, between a stand-in for Discord and a scripted model.
import { Command, Option } from 'commander';
import type { Language } from '../../../src/team/records/values.ts';
import { type Demo, setUpDemo } from './demo.ts';
import { narrate } from './narrator.ts';
import { playStory } from './story/play.ts';

const { language } = new Command('npm run demo --')
  .addOption(new Option('--language <code>', 'what the team speaks').choices(['en', 'zh']).default('en'))
  .parse()
  .opts<{ language: Language }>();

const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
const demo = await setUpDemo(language);
try {
  await Promise.race([show(demo), interrupted]);
} finally {
  await demo.close();
}

async function show(demo: Demo) {
  console.log('The bot, Claude Code, git and the checks are real. Discord is a stand-in, and the model is scripted.');
  await demo.world.bot.start();
  const narrator = narrate(demo);
  await playStory(demo, { onAction: narrator.action });
  narrator.stop();
  console.log(`\nThe project's main branch:\n${demo.project.git('log', '--format=  %h %s')}`);
}
