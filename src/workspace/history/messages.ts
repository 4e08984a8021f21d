import type { Task } from '../../core/tasks/record.ts';

/**
 * Why the bot made a commit that is not meant to land: to `save` files, or to hold the conflict markers of the task's
 * own work or of others'. The mark is in the message, since a draft can outlive its clone.
 */
export type Draft = 'save' | 'own-conflict' | 'conflict';

const MARK = /\n+Teamlead-Draft: (save|own-conflict|conflict)\s*$/;
const LONGEST_TITLE = 100;
const SAYS_NOTHING = /^(?:(?:all |task )?(?:done|finished|completed?)|已?完成了?|summary|result)\s*[.!:。！：\n]\s*/i;

export function asDraft(draft: Draft, message: string): string {
  return `${message.trimEnd()}\n\nTeamlead-Draft: ${draft}`;
}

export function draftOf(message: string): Draft | undefined {
  return MARK.exec(message)?.[1] as Draft | undefined;
}

/** One message out of several. The first gives the title. */
export function joinMessages(messages: string[]): string {
  return [...new Set(messages.map((message) => message.replace(MARK, '').trim()))].join('\n\n');
}

/** The message that the member gave for its commit, if it gave one. */
export function givenMessage({ report }: Task): string | undefined {
  const [title, ...body] = clean(report?.commitMessage ?? '').split('\n');
  return title ? `${title.trim()}\n\n${body.join('\n').trim()}`.trim() : undefined;
}

/** A report leads with its result, so its first sentence makes a title. */
export function reportAsMessage({ report, number }: Task): string {
  const text = clean(report?.summary ?? '')
    .replace(/^#+ |\*\*/gm, '')
    .replace(SAYS_NOTHING, '')
    .replace(/^[-*] /, '');
  const [whole = '', sentence = ''] = /^(.*?)(?:(?<!\b(?:e\.g|i\.e|vs))[.!](?=\s|$)|[。！]|:?$)/m.exec(text) ?? [];
  const characters = [...sentence];
  if (characters.length <= LONGEST_TITLE) {
    return `${sentence || `Finish task ${number}`}\n\n${text.slice(whole.length).trim()}`.trim();
  }
  const start = characters.slice(0, LONGEST_TITLE).join('');
  const clause = /^(.{20,}?)(?:[,;:] | [—–(]|[，；：（])/u.exec(start)?.[1];
  return `${clause ?? `${start.replace(/\s+\S*$/, '')}…`}\n\n${text}`;
}

function clean(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '').trim();
}
