import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import type { z } from 'zod';
import { loadConfiguration } from '../settings/load.ts';
import { explainError, language, wording } from '../terminal.ts';
import { type Query, refusedAnswer, withShortPath } from './protocol.ts';

const TIMEOUT_MS = 30_000;

/** No data folder, no socket, or the socket of a bot that was killed. */
const NOT_RUNNING_CODES = ['ENOENT', 'ECONNREFUSED'];

/** Asks the bot that runs on this data folder. Throws its refusal, or why it did not answer. */
export async function askBot<Answer>(query: Query, expected: z.ZodType<Answer>): Promise<Answer> {
  const { paths } = loadConfiguration();
  const reply = await send(paths.socket, { query, language }).catch((error) => {
    const absent = NOT_RUNNING_CODES.includes(error.code);
    throw new Error(absent ? wording.control.notRunning(paths.data) : wording.control.noAnswer(explainError(error)));
  });
  const refusal = refusedAnswer.safeParse(reply);
  if (refusal.success) throw new Error(refusal.data.refused);
  const answer = expected.safeParse(reply);
  if (!answer.success) throw new Error(wording.control.otherVersion);
  return answer.data;
}

async function send(socket: string, body: object): Promise<unknown> {
  const connection = withShortPath(socket, (path) => connect(path));
  await once(connection, 'connect');
  const sent = request({
    method: 'POST',
    createConnection: () => connection,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const [response] = await once(sent.end(JSON.stringify(body)), 'response');
  return json(response);
}
