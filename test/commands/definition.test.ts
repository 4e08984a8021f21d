import type { APIApplicationCommandSubcommandOption } from 'discord.js';
import { expect, test } from 'vitest';
import { commands } from '../../commands/index.ts';

const subcommands = commands.definition.options as APIApplicationCommandSubcommandOption[];

test('the commands keep their public names and options', () => {
  const usage = subcommands.map(({ name, options = [] }) =>
    [name, ...options.map((option) => (option.required ? option.name : `[${option.name}]`))].join(' '),
  );
  expect(usage).toEqual([
    'create name [members] [description] [project] [check] [permissions] [model] [budget] [reviewer]',
    'assign task [member] [after] [file] [plan-first] [machine] [team]',
    'plan goal [file] [team]',
    'run task [project] [file] [machine]',
    'schedule task when [member] [team]',
    'say text [member] [team]',
    'inbox',
    'status [team]',
    'logs member [lines] [team]',
    'cancel task [team]',
    'retry task [team]',
    'pause [team]',
    'resume [team]',
    'add member [role] [model] [machine] [team]',
    'remove member [team]',
    'settings [check] [setup] [copy] [ports] [read] [env] [base] [budget] [permissions] [model] [effort] [reviewer] [language] [team]',
    'delete [force] [team]',
  ]);
});

test('every command and option is described in Chinese too', () => {
  for (const node of [commands.definition, ...subcommands, ...subcommands.flatMap(({ options = [] }) => options)]) {
    expect(node.description_localizations?.['zh-CN']).toMatch(/\p{Script=Han}/u);
  }
});
