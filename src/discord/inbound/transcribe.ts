import { z } from 'zod';
import { MINUTE } from '../../core/limits.ts';

const TRANSCRIBE_MS = 2 * MINUTE;

const transcript = z.object({ text: z.string() });
const failure = z.object({ error: z.object({ message: z.string() }) });

/** A service with OpenAI's API for audio. */
export interface TranscriptionService {
  url: string;
  key: string | undefined;
  model: string;
}

/** The service tells the format of `audio` by its name. */
export async function transcribe(audio: File, { url, key, model }: TranscriptionService): Promise<string> {
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/(?:\/audio\/transcriptions)?\/*$/, '/audio/transcriptions');
  const body = new FormData();
  body.set('model', model);
  body.set('file', audio);
  const response = await fetch(endpoint, {
    method: 'POST',
    headers: key ? { authorization: `Bearer ${key}` } : {},
    body,
    signal: AbortSignal.timeout(TRANSCRIBE_MS),
  });
  const answer: unknown = await response.json().catch(() => undefined);
  const text = transcript.safeParse(answer).data?.text;
  if (response.ok && text !== undefined) return text.trim();
  throw new Error(`HTTP ${response.status} ${failure.safeParse(answer).data?.error.message ?? ''}`.trim());
}
