import { intro, log, outro, password, select, text } from '@clack/prompts';
import { execa } from 'execa';
import { isFailure } from '../../app/checks.ts';
import { EXIT, Misconfigured } from '../../app/lifetime.ts';
import { ENV_FILE } from '../../app/settings/env-file.ts';
import { loadConfiguration, readVariables } from '../../app/settings/load.ts';
import { hasDemo, invocation, isInteractive, PACKAGE_FOLDER, wording } from '../../app/terminal.ts';
import { checkModel, runChecks, summarize } from '../doctor/doctor.ts';
import { setUpDiscord } from './discord.ts';
import { type Answers, askYesOrNo, createAnswers, exitIfCancelled, validateSetting, withSpinner } from './prompts.ts';

export async function setup(): Promise<void> {
  if (!isInteractive()) throw new Misconfigured(wording.setup.needsTerminal);
  intro('teamlead setup');
  const answers = createAnswers();
  const { inviteLink } = await setUpDiscord(answers);
  await setUpModel(answers);
  await setUpProjects(answers);
  log.success(wording.setup.saved(ENV_FILE));
  log.step(`${wording.setup.invite}\n${inviteLink}`);

  const findings = (await askYesOrNo(wording.setup.invited))
    ? await withSpinner(wording.doctor.checking, runChecks(loadConfiguration()))
    : [];
  for (const { level, text } of findings) log[level](text);
  if (findings.some(isFailure)) {
    process.exitCode = EXIT.failed;
    return outro(summarize(findings));
  }
  outro(wording.setup.next(invocation() === 'teamlead' ? 'teamlead start' : 'npm start'));
}

/** Goes on until the model has answered, or the owner enters no key. */
async function setUpModel(answers: Answers): Promise<void> {
  let key = '';
  do {
    const configuration = answers.configurationWith(key ? { ANTHROPIC_API_KEY: key } : {});
    const finding = await withSpinner(wording.setup.askingModel, checkModel(configuration, wording.setup.noKey));
    log[finding.level](finding.text);
    if (!isFailure(finding)) break;
    key = ((await exitIfCancelled(password({ message: wording.setup.askKey }))) ?? '').trim();
  } while (key);
  if (key) answers.save('ANTHROPIC_API_KEY', key);
}

async function setUpProjects(answers: Answers): Promise<void> {
  const typed = await exitIfCancelled(
    text({
      message: wording.setup.askProjects,
      initialValue: readVariables().TEAMLEAD_PROJECTS,
      validate: (folder = '') => (folder.trim() ? validateSetting('TEAMLEAD_PROJECTS', folder) : undefined),
    }),
  );
  answers.save('TEAMLEAD_PROJECTS', typed.trim());
}

export async function firstRun(): Promise<void> {
  if (!hasDemo() || !(await wantsDemo())) return setup();
  // Skips the demo's build step, which would replace the files of this running program.
  const demo = await execa('npm', ['run', '--ignore-scripts', 'demo'], {
    cwd: PACKAGE_FOLDER,
    stdio: 'inherit',
    reject: false,
  });
  process.exitCode = demo.exitCode;
}

function wantsDemo(): Promise<boolean> {
  const options = [
    { value: false, ...wording.setup.chooseSetup },
    { value: true, ...wording.setup.chooseDemo },
  ];
  return exitIfCancelled(select({ message: wording.setup.firstRun, options }));
}
