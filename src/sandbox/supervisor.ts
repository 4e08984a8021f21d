// The one long-lived program in a sandbox. It answers the bot's requests, one line of JSON each, on its standard
// streams. It has no more rights than a command, and loads nothing but Node's own modules, so that it starts quickly.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { attempt, messageOf } from '../system/errors.ts';
import { configureShell, killCommands, prepare, start, stop, wait } from './inside/commands.ts';
import { fillHome, find, read, write } from './inside/files.ts';
import { forward } from './inside/ports.ts';
import type { Handlers, Request } from './protocol.ts';

// A member that ends its dev server with `pkill node` must not end the sandbox.
process.title = 'supervisor';

let tmpLink: string | undefined;

const handlers: Handlers = {
  async configure(settings) {
    tmpLink = settings.tmpLink;
    if (settings.home) fillHome(settings.home);
    configureShell(settings);
    return {};
  },
  prepare,
  start,
  wait,
  stop,
  read,
  find,
  write,
  forward,
};

async function answer({ id, method, input }: Request): Promise<object> {
  try {
    return { id, value: await handlers[method](input as never) };
  } catch (error) {
    return { id, error: { message: messageOf(error).slice(0, 5000), code: (error as NodeJS.ErrnoException).code } };
  }
}

function exit(): never {
  killCommands();
  attempt(() => tmpLink && rmSync(tmpLink));
  process.exit();
}

process.on('SIGTERM', exit);
process.stdout.on('error', exit);
createInterface({ input: process.stdin })
  .on('line', async (line) => process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line)))}\n`))
  .on('close', exit);
