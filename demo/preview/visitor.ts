// Does on the stand-in what the visitor did on the page.
import type { FileInput } from '../../test/rig/discord/command-data.ts';
import type { Demo } from '../demo.ts';
import { readCommandLine, valuesOf } from './command-line.ts';
import type { Action, Reaction } from './protocol.ts';
import { subcommandsOf, suggest } from './suggestions.ts';

const MENTION = /^@teamlead\s*/i;

export async function act(demo: Demo, action: Action): Promise<Reaction> {
  const { user } = demo;
  switch (action.type) {
    case 'suggest':
      return { suggestions: await suggest(demo, action.line, action.channel) };
    case 'send': {
      const file = action.file && { name: action.file.name, data: Buffer.from(action.file.base64, 'base64') };
      await send(demo, action.line.trim(), action.channel, file);
      return {};
    }
    case 'tap':
      return { modal: (await user.tapRaw(messageOf(demo, action.message), action.customId)).modal };
    case 'select':
      await user.select(messageOf(demo, action.message), action.value);
      return {};
    case 'submit':
      await user.submit(action.modal, action.text);
      return {};
  }
}

async function send(demo: Demo, line: string, channel: string, file?: FileInput) {
  if (!line.startsWith('/')) {
    demo.user.write(channel, line.replace(MENTION, ''), { mention: MENTION.test(line), files: file && [file] });
    return;
  }
  const command = readCommandLine(line, subcommandsOf(demo));
  if (!command) throw new Error('There is no such command. Type /team to see them all.');
  await demo.user.command(command.subcommand.name, { ...valuesOf(command.typed), ...(file && { file }) }, { channel });
}

function messageOf({ world }: Demo, id: string) {
  const message = world.discord.history().find((candidate) => candidate.id === id);
  if (!message) throw new Error('That message is gone.');
  return message;
}
