// Photographs every kind of card in both languages: `node demo/gallery/main.ts FOLDER`, after a build.
import { join } from 'node:path';
import { Command } from 'commander';
import { MessageFlags, REST, Routes } from 'discord.js';
import type { Page } from 'playwright-core';
import { type Language, language as languages } from '../../src/core/values.ts';
import { show } from '../../test/discord/samples.ts';
import { openPhone } from '../browser.ts';
import { type Demo, setUpDemo } from '../demo.ts';
import { plainText } from '../markdown.ts';
import { servePreview } from '../preview/server.ts';
import { playStory } from '../story/play.ts';
import { sampleViews } from './samples.ts';

const NOTIFYING = ['decision', 'summary', 'outcome', 'merge-refused', 'cut-off', 'clone-kept'];
const LOCK_SCREEN_LENGTH = 100;
const SCREEN_HEIGHT = 780;

const [folder = ''] = new Command().argument('<folder>', 'where the pictures go').parse().args;
for (const language of languages.options) await photograph(language);

async function photograph(language: Language) {
  const demo = await setUpDemo(language);
  const { discord, bot } = demo.world;
  const phone = await openPhone({ locale: demo.lines.locale, deviceScaleFactor: 1.5 });
  const preview = await servePreview(demo);

  /** The moment that the README shows: two results are in, and a question waits. */
  async function saveStory() {
    await phone.page.goto(preview.url);
    for (const number of [1, 3]) await phone.page.getByText(demo.t.outcomes.taskDone(number)).waitFor();
    await phone.page.screenshot({ path: join(folder, `${language}-story.png`) });
  }

  try {
    await bot.start();
    const answer = demo.lines.shipping.options[0];
    await playStory(demo, { onAction: (action) => action.includes(answer) && saveStory() });
    await askForPrivateCards(demo);
    await postSamples(demo);
    await phone.page.goto(preview.url);
    await saveScreens(phone.page, join(folder, language));
    for (const { content } of discord.notifications()) {
      console.log(`🔔 ${plainText(content, demo.names()).replaceAll('\n', ' ').slice(0, LOCK_SCREEN_LENGTH)}`);
    }
  } finally {
    preview.close();
    await Promise.all([phone.close(), demo.close()]);
  }
}

async function askForPrivateCards({ world: { discord }, user, lines, t }: Demo) {
  await user.tap(await discord.message(t.outcomes.taskDone(2), { channel: discord.channelId }), t.cards.buttons.diff);
  await user.command('assign', { task: lines.shipping.task });
  await discord.message(({ buttons }) => buttons.includes(lines.shipping.options[0]));
  await user.command('assign', { task: lines.readme.task, after: '4' });
  for (const name of ['status', 'inbox', 'settings']) await user.command(name);
  await user.command('cancel', { task: '9' });
}

/** Through the real renderer and the stand-in's REST, so that Discord's limits apply. */
async function postSamples({ world: { discord }, user, lines, language }: Demo) {
  const rest = new REST({ api: discord.apiUrl }).setToken(discord.token);
  for (const view of sampleViews(lines, discord.threads()[0]?.id ?? '')) {
    const mention = NOTIFYING.includes(view.kind) ? user.id : undefined;
    const { content, components, files, allowedMentions } = await show(view, { language, mention });
    const flags = mention ? 0 : MessageFlags.SuppressNotifications;
    const body = { content, components, flags, allowed_mentions: allowedMentions };
    await rest.post(Routes.channelMessages(discord.channelId), { body, files });
  }
}

/** Cuts the channel into screens, between messages. */
async function saveScreens(page: Page, prefix: string) {
  await page.getByRole('article').first().waitFor();
  const { width = 0 } = page.viewportSize() ?? {};
  const height = await page.getByRole('main').evaluate((main) => main.scrollHeight);
  await page.setViewportSize({ width, height: height + SCREEN_HEIGHT });

  const screens: { y: number; height: number }[] = [];
  for (const article of await page.getByRole('article').all()) {
    const box = await article.boundingBox();
    const screen = screens.at(-1);
    if (box && screen && screen.height + box.height <= SCREEN_HEIGHT) screen.height += box.height;
    else if (box) screens.push(box);
  }
  for (const [index, screen] of screens.entries()) {
    const path = `${prefix}-${String(index + 1).padStart(2, '0')}.png`;
    await page.screenshot({ path, clip: { ...screen, x: 0, width } });
  }
}
