import { log, note, password, text } from '@clack/prompts';
import { explainError } from '../../app/failure.ts';
import { readVariables, requireToken } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';
import { UserError } from '../../core/errors.ts';
import { type Application, inspectApplication } from '../../discord/connection/application.ts';
import { accountOf } from '../doctor/discord.ts';
import type { Answers } from './answers.ts';
import { agrees, answerTo, objectionTo, whileWaiting } from './prompts.ts';

/** Goes on until Discord has accepted a token. */
export async function setUpDiscord(answers: Answers): Promise<Application> {
  const candidates: Record<string, string> = { DISCORD_TOKEN: await firstToken() };
  for (;;) {
    const { settings } = answers.trying(candidates);
    try {
      const application = await whileWaiting(words.setup.askingDiscord, inspectApplication(accountOf(settings)));
      answers.keep('DISCORD_TOKEN', requireToken(settings));
      if (candidates.HTTPS_PROXY) answers.keep('HTTPS_PROXY', candidates.HTTPS_PROXY);
      log.success(words.doctor.signedIn(application.name));
      return application;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      log.error(error.problem.code === 'discord-token' ? words.setup.wrongToken : explainError(error));
      Object.assign(
        candidates,
        error.problem.code === 'discord-unreachable' ? await askProxy() : { DISCORD_TOKEN: await askToken() },
      );
    }
  }
}

async function firstToken(): Promise<string> {
  const current = readVariables().DISCORD_TOKEN;
  if (current && !objectionTo('DISCORD_TOKEN', current) && (await agrees(words.setup.keepToken))) return current;
  note(words.setup.portalSteps.join('\n'), words.setup.portalTitle);
  return askToken();
}

function askToken(): Promise<string> {
  const validate = (typed = ''): string | undefined => objectionTo('DISCORD_TOKEN', typed);
  return answerTo(password({ message: words.setup.askToken, validate, clearOnError: true }));
}

async function askProxy(): Promise<{ HTTPS_PROXY?: string }> {
  const validate = (typed = ''): string | undefined => (typed.trim() ? objectionTo('HTTPS_PROXY', typed) : undefined);
  const proxy = (await answerTo(text({ message: words.setup.askProxy, validate }))).trim();
  return proxy ? { HTTPS_PROXY: proxy } : {};
}
