#!/usr/bin/env node
import { exitCodeOf, messageOf } from './failure.ts';
import { createProgram } from './program.ts';

try {
  await createProgram().parseAsync();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = exitCodeOf(error);
}
