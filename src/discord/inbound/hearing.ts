import { type APIAttachment, type APIMessage, MessageFlags } from 'discord.js';
import { LIMITS } from '../../core/limits.ts';
import type { Wording } from '../../language/wording.ts';
import { messageOf } from '../../system/errors.ts';
import { type Block, type Maybe, present, quote, small } from '../cards/card.ts';
import { type Content, displayName, embeddedText, type NameOf, writtenText } from './message-text.ts';
import { type Reference, type ReferenceDeps, referencesOf } from './references.ts';
import { type TranscriptionService, transcribe } from './transcribe.ts';
import { fetchAttachment, type IncomingFile } from './uploads.ts';

const OVERFLOW_FILE = 'message.txt';
const TRANSCRIPT_ROOM = { characters: 1200, lines: 12 };

/** The gateway sends the server and the member's roles with a message; history does not. */
export type UserMessage = APIMessage & { guild_id?: string; member?: { roles: string[] } };

export interface HearingDeps extends ReferenceDeps {
  transcription: TranscriptionService | undefined;
}

export interface Heard {
  /** What the user typed or said. */
  ownWords: string;
  /** That, and then what others wrote, marked off. */
  text: string;
  files: IncomingFile[];
}

/** Gathers all that one message carries or points to. */
export class Hearing {
  /** For the user: what was understood of a voice message, and what could not be passed on. */
  readonly remarks: Block[] = [];
  readonly #message: UserMessage;
  readonly #t: Wording;
  readonly #deps: HearingDeps;
  readonly #nameOf: NameOf;
  readonly #attachments: APIAttachment[] = [];

  constructor(message: UserMessage, t: Wording, deps: HearingDeps) {
    this.#message = message;
    this.#t = t;
    this.#deps = deps;
    this.#nameOf = (id) => deps.directory.nameOf(message.guild_id, id);
  }

  async hear(isForPost: boolean): Promise<Heard> {
    const message = this.#message;
    const { botId, directory } = this.#deps;
    const address = new RegExp(`<@[!&]?(?:${present([botId, directory.botRoleIn(message.guild_id)]).join('|')})>`, 'g');
    const ownWords = await this.#wordsOf({ ...message, content: message.content.replace(address, '') });
    // Without what was said, the rest would wake someone for nothing.
    if (isVoice(message) && !ownWords) return { ownWords, text: '', files: [] };

    const preview = embeddedText(message, this.#nameOf);
    const parts: Maybe<string>[] = [ownWords, preview && this.#markOff('preview', preview)];
    for (const reference of await referencesOf(message, isForPost, this.#deps))
      parts.push(await this.#quote(reference));
    return { ownWords, ...this.#fit(ownWords, present(parts).join('\n\n')) };
  }

  async #wordsOf(content: Content): Promise<string> {
    const [audio] = content.attachments;
    if (audio && isVoice(content)) return this.#listen(audio);
    this.#attachments.push(...content.attachments);
    return writtenText(content, this.#nameOf, this.#t);
  }

  async #quote({ kind, content }: Reference): Promise<string | undefined> {
    const said = content ? [await this.#wordsOf(content), embeddedText(content, this.#nameOf)] : [];
    if (content && isVoice(content) && !said.some(Boolean)) return undefined;
    const names = content && !isVoice(content) ? content.attachments.map(({ filename }) => `📎 ${filename}`) : [];
    const text = present([...said, ...names]).join('\n');
    if (text) return this.#markOff(kind, content?.author ? `${displayName(content.author)}: ${text}` : text);
    this.remarks.push(small(this.#t.messages.unread[kind]));
    return undefined;
  }

  /** The text cannot close the tag, so it cannot pose as the user's. */
  #markOff(kind: Reference['kind'] | 'preview', text: string): string {
    const { quoted, notOwnWords } = this.#t.messages;
    return `${notOwnWords(quoted[kind])}\n<data>\n${text.replace(/<(?=\s*\/?\s*data)/gi, '&lt;')}\n</data>`;
  }

  async #listen({ url, filename, content_type: type }: APIAttachment): Promise<string> {
    const { transcription, logger } = this.#deps;
    const words = this.#t.messages;
    if (!transcription) return this.#giveUp(words.cannotListen);
    try {
      const audio = new File([await (await fetchAttachment(url)).blob()], filename, { type });
      const text = await transcribe(audio, transcription);
      if (!text) return this.#giveUp(words.noSpeech);
      this.remarks.push(quote(text, { speaker: words.transcript, room: TRANSCRIPT_ROOM, fileName: 'transcript.txt' }));
      return text;
    } catch (error) {
      // `fetch` says only that it failed, and keeps the reason in the cause.
      const reason = messageOf((Error.isError(error) && error.cause) || error);
      logger.warn({ reason }, 'could not transcribe a voice message');
      return this.#giveUp(words.notTranscribed, reason);
    }
  }

  #giveUp(...sentences: string[]): string {
    this.remarks.push(...sentences.map((sentence) => small(sentence)));
    return '';
  }

  /** Text beyond the limit travels as a file. Files beyond theirs are named to the user. */
  #fit(ownWords: string, whole: string): Omit<Heard, 'ownWords'> {
    const words = this.#t.messages;
    const overflows = whole.length > LIMITS.textLength;
    const data = Buffer.from(whole);
    const overflow = overflows ? [{ name: OVERFLOW_FILE, size: data.length, data }] : [];
    const attached = this.#attachments.map(({ filename: name, size, url }) => ({ name, size, url }));
    const all = [...overflow, ...attached];
    const kept = all.filter(({ size }) => size <= LIMITS.attachmentBytes).slice(0, LIMITS.attachments);
    const leftOut = all.filter((file) => !kept.includes(file)).map(({ name }) => name);
    if (leftOut.length > 0) this.remarks.push(small(words.filesLeftOut(leftOut)));

    const pointer = `\n\n${words.wholeInFile(OVERFLOW_FILE)}`;
    return {
      text: overflows ? ownWords.slice(0, LIMITS.textLength - pointer.length).toWellFormed() + pointer : whole,
      // Not the attachment's own id: an earlier message may have stored the same attachment under that.
      files: kept.map((file, index) => ({ ...file, id: `${this.#message.id}_${index}` })),
    };
  }
}

function isVoice({ flags = 0 as MessageFlags }: Content): boolean {
  return (flags & MessageFlags.IsVoiceMessage) !== 0;
}
