import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { DIST } from '../rig/bot-process.ts';
import { Changes } from '../rig/changes.ts';
import { type Match, matches } from '../rig/match.ts';
import { test, type World } from '../rig/setup.ts';

/** macOS has another `script`, which does not take its input from a pipe. */
const onLinux = test.runIf(process.platform === 'linux');

/** Runs `teamlead` on a real pseudo-terminal. */
function openTerminal({ env, paths }: World, subcommand: string) {
  const command = `stty cols 200 rows 50; exec '${process.execPath}' '${join(DIST, 'src/cli/main.js')}' ${subcommand}`;
  const child = execa('script', ['-qec', command, '/dev/null'], {
    cwd: paths.run,
    env,
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void child.kill());
  let output = '';
  let read = 0;
  const screen = () => stripVTControlCharacters(output);
  const changes = new Changes(screen);
  child.stdout.on('data', (bytes) => {
    output += bytes;
    changes.emit('change');
  });
  return {
    screen,
    exitCode: child.then(({ exitCode }) => exitCode),
    /** Keys that arrive between two prompts are garbled, so `prompt` has to end in the one that takes them. */
    async answer(prompt: Match, keys: string) {
      await changes.until(() => matches(screen().slice(read), prompt), { what: String(prompt) });
      read = screen().length;
      child.stdin.write(keys);
    },
  };
}

onLinux('it asks again for what fails, then writes a private .env and checks it', async ({ setUp }) => {
  const world = await setUp({ start: false, env: { ANTHROPIC_API_KEY: undefined, TEAMLEAD_PROJECTS: undefined } });
  const { discord, model, paths } = world;
  const envFile = join(paths.run, '.env');
  writeFileSync(envFile, '\uFEFF# Mine\r\nDISCORD_TOKEN=\r\nTEAMLEAD_BUDGET_USD=5\r\n');
  const terminal = openTerminal(world, 'setup');

  await terminal.answer("Paste the bot's token", 'not-the-token\r');
  await terminal.answer(/Discord rejected that token.*Paste the bot's token/s, `Bot ${discord.token}\r`);
  await terminal.answer('Paste an Anthropic API key', `${model.apiKey}\r`);
  await terminal.answer('Which folder', `${paths.projects}\r`);
  await terminal.answer('Added it?', '\r');

  expect(await terminal.exitCode).toBe(0);
  expect(terminal.screen()).toContain(`client_id=${discord.botId}`);
  expect(terminal.screen()).toContain('Run "teamlead start"');
  expect(terminal.screen()).not.toContain(discord.token);
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  expect(readFileSync(envFile, 'utf8').trim().split('\n')).toEqual([
    '# Mine',
    'TEAMLEAD_BUDGET_USD=5',
    `DISCORD_TOKEN=${discord.token}`,
    `ANTHROPIC_API_KEY=${model.apiKey}`,
    `TEAMLEAD_PROJECTS=${paths.projects}`,
  ]);
});

onLinux('Ctrl-C leaves .env as it was', async ({ setUp }) => {
  const world = await setUp({ start: false, env: { LANG: 'zh_CN.UTF-8' } });
  const terminal = openTerminal(world, 'setup');
  await terminal.answer('要保留吗', '\x03');
  expect(await terminal.exitCode).toBe(130);
  expect(readFileSync(join(world.paths.run, '.env'), 'utf8')).toBe(`DISCORD_TOKEN=${world.discord.token}\n`);
});

test('without a terminal it points to .env.example', async ({ setUp }) => {
  const { exitCode, stderr } = await (await setUp({ start: false })).cli(['setup']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('.env.example');
});
