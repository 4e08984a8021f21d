import { once } from 'node:events';
import { type RequestOptions, request } from 'node:http';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath, openPhone } from '../../demo/browser.ts';
import { type Demo, setUpDemo } from '../../demo/demo.ts';
import { servePreview } from '../../demo/preview/server.ts';
import { LINES } from '../../demo/story/lines.ts';
import { tool } from '../rig/model/index.ts';

let demo: Demo;
let preview: Awaited<ReturnType<typeof servePreview>>;

beforeAll(async () => {
  demo = await setUpDemo('en');
  [preview] = await Promise.all([servePreview(demo), demo.world.bot.start()]);
  await demo.user.command('create', { name: 'web', members: 'ann, bob', project: 'shop' });
});

afterAll(async () => {
  preview.close();
  await demo.close();
  expect([...demo.world.discord.violations, ...demo.world.model.errors]).toEqual([]);
});

test('the preview answers only under its token and its own host name', async () => {
  const { origin, port } = new URL(preview.url);
  const statusOf = async (url: string, { body, ...options }: RequestOptions & { body?: string } = {}) =>
    (await once(request(url, options).end(body), 'response'))[0].resume().statusCode;

  expect(await statusOf(preview.url)).toBe(200);
  expect(await statusOf(preview.url, { headers: { host: `rebound.example:${port}` } })).toBe(403);
  expect(await statusOf(`${preview.url}actions`, { method: 'POST', body: '{"type":"tap"}' })).toBe(400);
  for (const path of ['/', '/events', '/guess/', '/guess/events']) expect(await statusOf(origin + path)).toBe(404);
});

describe('in Chromium', () => {
  let phone: Awaited<ReturnType<typeof openPhone>> | undefined;
  afterAll(() => phone?.close());

  /** `test`, on the preview's channel. CI never skips, so that a broken runner cannot pass unseen. */
  const visit = test.extend<{ page: Page }>({
    async page({ skip }, use) {
      skip(!chromiumPath && !process.env.CI, 'needs chromium on PATH');
      phone ??= await openPhone();
      await phone.page.goto(`${preview.url}#`);
      await use(phone.page);
    },
  });

  const card = (page: Page, text: string | RegExp) => page.getByRole('article').filter({ hasText: text }).last();
  const button = (scope: Pick<Page, 'getByRole'>, name: string) => scope.getByRole('button', { name });

  async function send(page: Page, line: string) {
    await page.getByLabel('Message', { exact: true }).fill(line);
    await button(page, 'Send').click();
  }

  visit('a visitor gives a task with the help on offer, follows it up and merges it', async ({ page }) => {
    const input = page.getByLabel('Message', { exact: true });
    await input.fill('/team as');
    for (const suggestion of ['/team assign', 'member:', 'bob', 'task:']) await button(page, suggestion).click();
    await input.pressSequentially('Paint it\n');

    const outcome = card(page, /#1 done.*scripted/s);
    await button(outcome, 'Reply').click();
    await page.getByLabel('Your message').fill('In blue');
    await button(page, 'Submit').click();
    expect((await demo.world.model.request('In blue')).firstPrompt).toContain('You are bob');

    await button(card(page, /#1 done.*2 files changed/s), 'Merge').click();
    await card(page, 'Merged into main by Sam').waitFor();
    expect(demo.project.git('grep', '--count', 'Paint it', 'main').split('\n')).toHaveLength(2);

    await page.getByRole('link', { name: 'Open thread' }).click();
    await page.getByRole('heading', { name: '#1 Paint it' }).waitFor();
    await card(page, '#1 done').waitFor();
  });

  visit('a visitor talks to the lead, and removes its note with the menu', async ({ page }) => {
    demo.world.model.lead('Use tabs', [tool('mcp__lead__answer', { text: 'Noted.', remember: ['Tabs'] })]);
    await send(page, '@teamlead Use tabs');
    await card(page, 'Noted.').waitFor();
    await send(page, '/team settings');
    await page.getByRole('combobox').selectOption({ index: 1 });
    await card(page, 'No schedules, standing approvals').waitFor();
  });

  visit('what a user writes or attaches stays text', async ({ page }) => {
    const markup = '<img src=x onerror="document.title=1">';
    await page.getByLabel('Attach a file').setInputFiles({ name: 'a.html', mimeType: '', buffer: Buffer.from(markup) });
    await button(page, 'a.html').waitFor();
    await send(page, `**bold** ${markup} [trap](javascript:alert)`);

    const message = card(page, markup);
    expect(await message.locator('strong').innerText()).toBe('bold');
    expect(await message.locator('.markdown :is(img, a)').count()).toBe(0);
    const [tab] = await Promise.all([page.waitForEvent('popup'), message.getByRole('link').click()]);
    expect(await tab.locator('body').innerText()).toBe(markup);
    await tab.close();
  });

  visit('a command that Discord would not send is explained, and kept for mending', async ({ page }) => {
    await send(page, '/team assign member: ann');
    expect(await page.getByRole('alert').innerText()).toBe('This option is required: task');
    await expect.poll(() => page.getByLabel('Message', { exact: true }).inputValue()).toBe('/team assign member: ann');
  });

  visit("the name of an option inside a task's text stays text", async ({ page }) => {
    await send(page, '/team assign task: Read the file: a.txt for this task: now member: ann');
    const { firstPrompt } = await demo.world.model.request('Read the file: a.txt for this task: now\n');
    expect(firstPrompt).toContain('You are ann');
    await card(page, '#2 done').waitFor();
  });

  visit('an answer comes into view, however far up the visitor is, and can be dismissed', async ({ page }) => {
    const main = page.getByRole('main');
    await page.getByRole('article').first().scrollIntoViewIfNeeded();
    expect(await main.evaluate(({ scrollTop }) => scrollTop)).toBeLessThan(0);
    await send(page, '/team cancel task: 99');
    await expect.poll(() => main.evaluate(({ scrollTop }) => scrollTop), { timeout: 10_000 }).toBe(0);

    await button(card(page, /There is no task.*99/), 'Dismiss').click();
    await card(page, /There is no task.*99/).waitFor({ state: 'detached' });
  });

  visit('a form that fails keeps its text and files for another try', async ({ page }) => {
    await button(card(page, '#2 done'), 'Reply').click();
    const form = page.getByRole('dialog');
    await form.getByLabel('Your message').fill('Once more');
    await form.getByLabel('Files').setInputFiles({ name: 'b.txt', mimeType: '', buffer: Buffer.from('b') });
    await demo.world.bot.stop();
    await button(form, 'Submit').click();
    expect(await form.getByRole('alert').innerText()).toContain('This interaction failed');

    await demo.world.bot.start();
    await button(form, 'Submit').click();
    await form.waitFor({ state: 'detached' });
    await demo.world.model.request(/Once more.*b\.txt/s);
  });

  visit('an entry of the inbox is opened from its menu, and answered in a form', async ({ page }) => {
    await demo.world.discord.message(
      ({ text, buttons }) => /#2 done.*2 files/s.test(text) && buttons.includes('Merge'),
    );
    await send(page, '/team inbox');
    await card(page, 'for you').getByRole('combobox').selectOption({ index: 1 });
    await button(card(page, 'Inbox · 1 of 1'), 'Reply').click();
    await page.getByLabel('Your message').fill('From the inbox');
    await button(page, 'Submit').click();
    await card(page, /#2 goes back to work.*Nothing waits/s).waitFor();
  });

  visit('in Chinese, the labels and errors are Chinese too', async ({ page }) => {
    const chinese = await servePreview({ ...demo, language: 'zh', lines: LINES.zh });
    onTestFinished(chinese.close);
    await page.goto(chinese.url);
    await page.getByLabel('消息', { exact: true }).fill('/team assign ');
    await button(page, 'task: （必填）').waitFor();
    await button(page, '发送').click();
    expect(await page.getByRole('alert').innerText()).toBe('缺少必填选项： task');
    expect(await page.title()).toContain('本地预览');
    expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN');
  });
});
