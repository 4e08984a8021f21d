import { log, note, password, text } from '@clack/prompts';
import { readVariables, requireToken } from '../../app/settings/load.ts';
import { explainError, wording } from '../../app/terminal.ts';
import { UserError } from '../../core/errors.ts';
import { type Application, inspectApplication } from '../../discord/connection/application.ts';
import { accountOf } from '../doctor/discord.ts';
import { type Answers, askYesOrNo, exitIfCancelled, validateSetting, withSpinner } from './prompts.ts';

/** Goes on until Discord has accepted a token. */
export async function setUpDiscord(answers: Answers): Promise<Application> {
  const candidates: Record<string, string> = { DISCORD_TOKEN: await firstToken() };
  for (;;) {
    const { settings } = answers.configurationWith(candidates);
    try {
      const application = await withSpinner(wording.setup.askingDiscord, inspectApplication(accountOf(settings)));
      answers.save('DISCORD_TOKEN', requireToken(settings));
      if (candidates.HTTPS_PROXY) answers.save('HTTPS_PROXY', candidates.HTTPS_PROXY);
      log.success(wording.doctor.signedIn(application.name));
      return application;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      log.error(error.problem.code === 'discord-token' ? wording.setup.wrongToken : explainError(error));
      Object.assign(
        candidates,
        error.problem.code === 'discord-unreachable' ? await askProxy() : { DISCORD_TOKEN: await askToken() },
      );
    }
  }
}

async function firstToken(): Promise<string> {
  const current = readVariables().DISCORD_TOKEN;
  if (current && !validateSetting('DISCORD_TOKEN', current) && (await askYesOrNo(wording.setup.keepToken)))
    return current;
  note(wording.setup.portalSteps.join('\n'), wording.setup.portalTitle);
  return askToken();
}

function askToken(): Promise<string> {
  const validate = (typed = ''): string | undefined => validateSetting('DISCORD_TOKEN', typed);
  return exitIfCancelled(password({ message: wording.setup.askToken, validate, clearOnError: true }));
}

async function askProxy(): Promise<{ HTTPS_PROXY?: string }> {
  const validate = (typed = ''): string | undefined =>
    typed.trim() ? validateSetting('HTTPS_PROXY', typed) : undefined;
  const proxy = (await exitIfCancelled(text({ message: wording.setup.askProxy, validate }))).trim();
  return proxy ? { HTTPS_PROXY: proxy } : {};
}
