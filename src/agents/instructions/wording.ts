import { paragraphs, quote } from '../claude/prompt-text.ts';
import type { Document } from './sources.ts';

export interface Delivery {
  documents: Document[];
  /** Files that there was no room for. */
  unread: string[];
  skills: Document[];
}

export function wordDelivery({ documents, unread, skills }: Delivery): string {
  // Two names are often links to one file.
  const contents = Map.groupBy(documents, ({ body }) => body)
    .entries()
    .map(([body, copies]) => `Contents of ${copies.map(({ path }) => path).join(' and ')}:\n\n${body}`);
  const instructions = paragraphs(...contents, unread.length > 0 && `Read these too: ${unread.join(', ')}`);
  const list = skills.map(({ path, summary }) => `- ${path}: ${summary}`).join('\n');
  return paragraphs(
    instructions &&
      `The project's instructions. Follow them in your work on it.\n${quote('project_instructions', instructions)}`,
    list &&
      `The project's skills. When one fits your work, or is named as /name, read its file and follow it. Its paths start at its own folder, and no command in it has been run.\n${quote('project_skills', list)}`,
  );
}
