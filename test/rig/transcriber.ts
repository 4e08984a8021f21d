import { randomBytes } from 'node:crypto';
import { type Incoming, serve } from './serve.ts';

const MODEL = 'whisper-1';
const MAX_FILE_BYTES = 25 * 2 ** 20;
const AUDIO_NAME = /\.(flac|m4a|mp3|mp4|mpeg|mpga|oga|ogg|wav|webm)$/;
const FIELDS = ['file', 'model', 'language', 'prompt', 'response_format', 'temperature'];
const OGG_MAGIC = 'OggS';

/** Audio that the stand-in transcribes as these words. */
export const recording = (words: string) => Buffer.from(OGG_MAGIC + words);

/** OpenAI's `POST /v1/audio/transcriptions`. A request that OpenAI would turn down is a violation. */
export async function startTranscriber() {
  const { url, close } = await serve(answer);
  const transcriber = {
    url: `${url}/v1`,
    /** Change it to revoke the one that the bot has. */
    key: `made-up-${randomBytes(16).toString('hex')}`,
    violations: [] as string[],
    close,
  };

  async function answer({ method, url: { pathname }, headers, body }: Incoming) {
    if (method !== 'POST' || pathname !== '/v1/audio/transcriptions') return violation(404, `No ${method} ${pathname}`);
    // Some services repeat the key, so the bot has to mask what they say.
    if (headers.authorization !== `Bearer ${transcriber.key}`) return refusal(401, `Bad key: ${headers.authorization}`);
    if (!headers['content-type']?.startsWith('multipart/form-data')) return violation(400, 'The body is not a form');

    const form = await new Response(body, { headers }).formData();
    const unknown = [...form.keys()].find((name) => !FIELDS.includes(name));
    if (unknown) return violation(400, `Unknown field ${unknown}`);
    if (form.get('model') !== MODEL) return violation(404, `Unknown model ${form.get('model')}`);
    const file = form.get('file');
    if (!(file instanceof File) || !AUDIO_NAME.test(file.name)) return violation(400, 'Invalid file format');
    if (file.size > MAX_FILE_BYTES) return violation(413, 'The file is too large');
    const audio = await file.text();
    if (!audio.startsWith(OGG_MAGIC)) return violation(400, 'The audio could not be decoded');
    return Response.json({ text: audio.slice(OGG_MAGIC.length) });
  }

  function violation(status: number, message: string) {
    transcriber.violations.push(message);
    return refusal(status, message);
  }

  return transcriber;
}

const refusal = (status: number, message: string) =>
  Response.json({ error: { message, type: 'invalid_request_error', param: null, code: null } }, { status });
