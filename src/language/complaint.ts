import type { Language } from '../team/records/values.ts';
import { WORDING, type Wording } from './wording.ts';

/** An error that is the user's to put right. It is worded where it is shown; its `message` is the English. */
export class Complaint extends Error {
  readonly word: (t: Wording) => string;

  constructor(word: (t: Wording) => string, cause?: unknown) {
    super(word(WORDING.en), { cause });
    this.word = word;
  }
}

/** Any other error keeps its own words, such as git's. */
export function wordError(error: unknown, language: Language): string {
  if (error instanceof Complaint) return error.word(WORDING[language]);
  return error instanceof Error ? error.message : String(error);
}
