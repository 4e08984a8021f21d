import type { Channel } from './records.ts';
import type { State } from './state.ts';
import { type MessageView, messageView } from './views.ts';

/** Every channel as a user would read it, to explain a failed test. */
export function transcript(state: State) {
  const channels = state.currentChannels().map((channel) => {
    const messages = state.messagesIn(channel.id).map((message) => describe(messageView(state, message)));
    return [heading(channel), ...messages].join('\n');
  });
  return [...channels, ...state.violations.map((violation) => `Violation: ${violation}`)].join('\n\n');
}

function heading({ name, thread, recipient }: Channel) {
  if (thread) return `Thread "${name}"${thread.archivedBy ? ' (archived)' : ''}`;
  return recipient ? `Direct messages with ${name}` : `#${name}`;
}

function describe({ author, text, buttons, files, silent, ephemeral, notifies, edits }: MessageView) {
  const traits = Object.entries({ silent, ephemeral, notifies, [`edited ${edits}×`]: edits })
    .filter(([, applies]) => applies)
    .map(([trait]) => ` · ${trait}`);
  const extras = [...buttons.map((label) => `[${label}]`), ...files.map(({ name }) => `<${name}>`)].join(' ');
  const lines = [...text.split('\n'), extras].filter(Boolean);
  return [`  ${author}${traits.join('')}`, ...lines.map((line) => `    ${line}`)].join('\n');
}
