import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { APIApplicationCommandSubcommandOption } from 'discord.js';
import { expect, test } from 'vitest';
import { commands } from '../../commands/index.ts';
import { settingsSchema } from '../../src/app/settings/schema.ts';
import { createProgram } from '../../src/cli/program.ts';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const usagesOf = (command: string) => read('docs/commands.md').match(new RegExp(`(?<=^\\| \`${command} )[^\`]+`, 'gm'));
const withoutEmpty = (settings: object) => Object.fromEntries(Object.entries(settings).filter(([, value]) => value));

test('the reference lists every Discord command with its options', () => {
  const subcommands = commands.definition.options as APIApplicationCommandSubcommandOption[];
  expect(usagesOf('/team')).toEqual(
    subcommands.map(({ name, options = [] }) =>
      [name, ...options.map((option) => (option.required ? option.name : `[${option.name}]`))].join(' '),
    ),
  );
});

test('the reference lists every terminal command with its arguments and options', () => {
  expect(usagesOf('teamlead')).toEqual(
    createProgram().commands.map((command) =>
      [
        command.name(),
        ...command.registeredArguments.map((given) => (given.required ? `<${given.name()}>` : `[${given.name()}]`)),
        ...command.options.map(({ long }) => `[${long}]`),
      ].join(' '),
    ),
  );
});

test.for([
  ['docs/configuration.md', (text: string) => text.matchAll(/^\| `([A-Z_]+)` \| (?:`(.*?)` )?\|/gm)],
  ['.env.example', (text: string) => Object.entries(parseEnv(text)).map((entry) => ['', ...entry])],
] as const)('%s lists every setting with its default', ([path, rowsOf]) => {
  const rows = [...rowsOf(read(path))].filter(([, name]) => !name.startsWith('ANTHROPIC_'));
  const listed = Object.fromEntries(rows.map(([, name, value]) => [name, value]));
  expect(Object.keys(listed).sort()).toEqual(Object.keys(settingsSchema.shape).sort());
  expect(settingsSchema.parse(withoutEmpty(listed))).toEqual(settingsSchema.parse({}));
});
