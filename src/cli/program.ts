import { Command } from 'commander';
import { exitCodeOf } from '../app/lifetime.ts';
import { explainError, isInteractive, version, wording } from '../app/terminal.ts';

export async function runProgram(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    console.error(explainError(error));
    process.exitCode = exitCodeOf(error);
  }
}

/** Each subcommand is loaded when it is run, so that a quick one does not pay for discord.js. */
export function createProgram(): Command {
  const { help, workers } = wording;
  const program = new Command('teamlead')
    .description(help.about)
    .helpOption('-h, --help', help.help)
    .helpCommand('help [command]', help.help)
    .configureHelp({ styleTitle: (title) => help.titles[title] ?? title })
    .option('-V, --version', help.version)
    .on('option:version', () => {
      console.log(version());
      process.exit();
    })
    .addHelpText('after', `\n${help.settings}`)
    .showHelpAfterError();

  program.command('start').description(help.start).action(startOrSetUp);
  program
    .command('worker')
    .description(workers.help.worker)
    .option('--name <name>', workers.help.name)
    .action(async ({ name }) => (await import('../app/start.ts')).startWorker(name));
  program
    .command('setup')
    .description(help.setup)
    .action(async () => (await import('./setup/setup.ts')).setup());
  program
    .command('doctor')
    .description(help.doctor)
    .option('--worker', workers.help.doctor)
    .action(async (options) => (await import('./doctor/doctor.ts')).doctor(options));
  program
    .command('status')
    .description(help.status)
    .option('--json', help.json)
    .action(async (options) => (await import('./control.ts')).status(options));
  program
    .command('logs <team> [member]')
    .description(help.logs)
    .option('-f, --follow', help.follow)
    .action(async (team, member, options) => (await import('./control.ts')).logs(team, member, options));
  program
    .command('notify <text>')
    .description(help.notify)
    .option('--team <team>', help.team)
    .option('--file <path>', help.file)
    .action(async (text, options) => (await import('./control.ts')).notify(text, options));
  program
    .command('assign <text>')
    .description(help.assign)
    .option('--team <team>', help.team)
    .option('--member <member>', help.member)
    .option('--wip', help.wip)
    .action(async (text, options) => (await import('./control.ts')).assign(text, options));
  program
    .command('take <team> <task>')
    .description(help.take)
    .action(async (team, task) => (await import('./control.ts')).take(team, task));
  program
    .command('service')
    .description(help.service)
    .option('--worker', workers.help.service)
    .option('--name <name>', workers.help.name)
    .action(async (options) => (await import('./service/service.ts')).service(options));
  return program;
}

async function startOrSetUp(): Promise<void> {
  const { readVariables } = await import('../app/settings/load.ts');
  if (isInteractive() && !readVariables().DISCORD_TOKEN) await (await import('./setup/setup.ts')).firstRun();
  else await (await import('../app/start.ts')).start();
}
