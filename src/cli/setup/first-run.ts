import { select } from '@clack/prompts';
import { execa } from 'execa';
import { hasDemo, PACKAGE_FOLDER } from '../../app/installation.ts';
import { words } from '../../app/words.ts';
import { setup } from '../subcommands/setup.ts';
import { answerTo } from './prompts.ts';

export async function firstRun(): Promise<void> {
  if (!hasDemo() || !(await wantsDemo())) return setup();
  // Without its build step: this very program is that build.
  const demo = await execa('npm', ['run', '--ignore-scripts', 'demo'], {
    cwd: PACKAGE_FOLDER,
    stdio: 'inherit',
    reject: false,
  });
  process.exitCode = demo.exitCode;
}

function wantsDemo(): Promise<boolean> {
  const options = [
    { value: false, ...words.setup.chooseSetup },
    { value: true, ...words.setup.chooseDemo },
  ];
  return answerTo(select({ message: words.setup.firstRun, options }));
}
