#!/usr/bin/env node
import { Command } from 'commander';
import { exitCodeOf, messageOf } from './failure.ts';

const program = new Command('teamlead');
program.command('start').action(async () => (await import('./start.ts')).start());

try {
  await program.parseAsync();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = exitCodeOf(error);
}
