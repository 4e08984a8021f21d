import { once } from 'node:events';
import { chmod, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Secrets } from '../../system/secrets.ts';
import { explainError, wording } from '../terminal.ts';
import { answer } from './answers.ts';
import type { ControlContext } from './context.ts';
import { controlRequest, withShortPath } from './protocol.ts';

/**
 * Answers the `teamlead` command, and returns a function that removes the socket. Call it only while holding the
 * store's lock, which proves that a socket already there was left by a bot that died.
 */
export async function serveControl(context: ControlContext, secrets: Secrets): Promise<() => Promise<void>> {
  const { socket } = context.paths;
  const removeSocket = (): Promise<void> => rm(socket, { force: true });
  const server = createServer(async (request, response) => {
    const reply = await replyTo(request, context).catch((error) => ({ refused: explainError(error) }));
    response.end(JSON.stringify(reply, (_, value) => (typeof value === 'string' ? secrets.mask(value) : value)));
  });
  await removeSocket();
  await withShortPath(socket, (path) => once(server.listen(path), 'listening'));
  await chmod(socket, 0o600);
  return removeSocket;
}

async function replyTo(request: IncomingMessage, context: ControlContext): Promise<object> {
  const { data } = controlRequest.safeParse(await json(request));
  return data ? answer(context, data.query, data.language) : { refused: wording.control.otherVersion };
}
