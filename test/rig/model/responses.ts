import { randomUUID } from 'node:crypto';
import type { ModelRequest } from './requests.ts';
import type { Failure, Usage, Utterance } from './steps.ts';

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export function errorResponse({ status, error, retryAfter, headers }: Failure) {
  const wait = retryAfter === undefined ? undefined : { 'retry-after': String(retryAfter) };
  return Response.json({ type: 'error', error }, { status, headers: { ...wait, ...headers } });
}

export function messageResponse(request: ModelRequest, utterances: Utterance[]) {
  const message = compose(request, utterances);
  if (!request.body.stream) return Response.json(message);
  const frames = eventsOf(message).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(frames.join(''), { headers: { 'content-type': 'text/event-stream' } });
}

function compose(request: ModelRequest, utterances: Utterance[]) {
  const content = utterances.map((utterance) =>
    utterance.type === 'text'
      ? { type: utterance.type, text: utterance.text }
      : { type: utterance.type, id: newId('toolu'), name: utterance.name, input: utterance.input(request) },
  );
  const usage: Usage = utterances.find((utterance) => utterance.usage)?.usage ?? {};
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.body.model,
    content,
    stop_reason: content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: usage.input ?? 100,
      output_tokens: usage.output ?? 20,
      cache_read_input_tokens: usage.cacheRead ?? 0,
      cache_creation_input_tokens: usage.cacheWrite ?? 0,
    },
  };
}

/** As in the real API, the opening event claims one output token and only `message_delta` has the true count. */
function eventsOf(message: ReturnType<typeof compose>) {
  const { content, stop_reason, stop_sequence, usage } = message;
  const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  const blocks = content.flatMap((block, index) => {
    const [content_block, delta] =
      block.type === 'text'
        ? [
            { ...block, text: '' },
            { type: 'text_delta', text: block.text },
          ]
        : [
            { ...block, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
          ];
    return [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  });
  return [
    { type: 'message_start', message: opening },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason, stop_sequence }, usage },
    { type: 'message_stop' },
  ];
}
