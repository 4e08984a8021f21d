import { intro, log, outro, password, text } from '@clack/prompts';
import { EXIT, Misconfigured } from '../../app/failure.ts';
import { isFailure } from '../../app/finding.ts';
import { invocation, isInteractive } from '../../app/installation.ts';
import { ENV_FILE } from '../../app/settings/env-file.ts';
import { loadConfiguration, readVariables } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';
import { examine, verdictOn } from '../doctor/examine.ts';
import { checkModel } from '../doctor/model.ts';
import { type Answers, createAnswers } from '../setup/answers.ts';
import { setUpDiscord } from '../setup/discord-step.ts';
import { agrees, answerTo, objectionTo, whileWaiting } from '../setup/prompts.ts';

export async function setup(): Promise<void> {
  if (!isInteractive()) throw new Misconfigured(words.setup.needsTerminal);
  intro('teamlead setup');
  const answers = createAnswers();
  const { inviteLink } = await setUpDiscord(answers);
  await setUpModel(answers);
  await setUpProjects(answers);
  log.success(words.setup.saved(ENV_FILE));
  log.step(`${words.setup.invite}\n${inviteLink}`);

  const findings = (await agrees(words.setup.invited))
    ? await whileWaiting(words.doctor.checking, examine(loadConfiguration()))
    : [];
  for (const { level, text } of findings) log[level](text);
  if (findings.some(isFailure)) {
    process.exitCode = EXIT.failed;
    return outro(verdictOn(findings));
  }
  outro(words.setup.next(invocation() === 'teamlead' ? 'teamlead start' : 'npm start'));
}

/** Goes on until the model has answered, or the owner puts it off. */
async function setUpModel(answers: Answers): Promise<void> {
  let key = '';
  do {
    const configuration = answers.trying(key ? { ANTHROPIC_API_KEY: key } : {});
    const finding = await whileWaiting(words.setup.askingModel, checkModel(configuration, words.setup.noKey));
    log[finding.level](finding.text);
    if (!isFailure(finding)) break;
    key = ((await answerTo(password({ message: words.setup.askKey }))) ?? '').trim();
  } while (key);
  if (key) answers.keep('ANTHROPIC_API_KEY', key);
}

async function setUpProjects(answers: Answers): Promise<void> {
  const typed = await answerTo(
    text({
      message: words.setup.askProjects,
      initialValue: readVariables().TEAMLEAD_PROJECTS,
      validate: (folder = '') => (folder.trim() ? objectionTo('TEAMLEAD_PROJECTS', folder) : undefined),
    }),
  );
  answers.keep('TEAMLEAD_PROJECTS', typed.trim());
}
