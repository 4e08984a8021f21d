// Does on the stand-in what the visitor did on the page.
import { type FileInput, OptionError } from '../../test/rig/discord/command-data.ts';
import type { Demo } from '../demo.ts';
import { CAPTIONS } from './captions.ts';
import { readCommandLine, valuesOf } from './command-line.ts';
import type { Action, Reaction, Upload } from './protocol.ts';
import { subcommandsOf, suggest } from './suggestions.ts';

const MENTION = /[@＠]teamlead\b/gi;

/** The stand-in words its errors for those who write tests, so the visitor gets what Discord's app would say. */
export function act(demo: Demo, action: Action): Promise<Reaction> {
  const { option, failed } = CAPTIONS[demo.language];
  return carryOut(demo, action).catch((error: unknown) => ({
    error: error instanceof OptionError ? `${option[error.problem]} ${error.option}` : failed,
  }));
}

async function carryOut(demo: Demo, action: Action): Promise<Reaction> {
  const { user, world, language } = demo;
  switch (action.type) {
    case 'suggest':
      return { suggestions: await suggest(demo, action.line, action.channel) };
    case 'send':
      return send(demo, action.line.trim(), action.channel, action.file && fileOf(action.file));
    case 'tap':
    case 'select': {
      const message = world.discord.history().find(({ id }) => id === action.message);
      if (!message) return { error: CAPTIONS[language].messageGone };
      const answer = action.type === 'tap' ? user.tapRaw(message, action.customId) : user.select(message, action.value);
      return { modal: (await answer).modal };
    }
    case 'submit':
      await user.submit(action.modal, action.text, action.files.map(fileOf));
      return {};
  }
}

async function send(demo: Demo, line: string, channel: string, file?: FileInput): Promise<Reaction> {
  const { user, world, language } = demo;
  if (!line.startsWith('/')) {
    user.write(channel, line.replace(MENTION, `<@${world.discord.botId}>`), { files: file && [file] });
    return {};
  }
  const command = readCommandLine(line, subcommandsOf(demo));
  if (!command) return { error: CAPTIONS[language].noSuchCommand };
  const values = { ...valuesOf(command.typed), ...(file && { file }) };
  return { modal: (await user.command(command.subcommand.name, values, { channel })).modal };
}

const fileOf = ({ name, base64 }: Upload): FileInput => ({ name, data: Buffer.from(base64, 'base64') });
