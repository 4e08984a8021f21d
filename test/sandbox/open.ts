import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo, Server } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import type { CommandRequest } from '../../src/sandbox/run.ts';
import { openSandbox } from '../../src/sandbox/sandbox.ts';
import { type SpecRequest, sandboxSpecOf } from '../../src/sandbox/spec.ts';
import type { Environment } from '../../src/system/environment.ts';
import type { Paths } from '../../src/system/paths.ts';
import { sandboxWorks } from '../rig/sandbox.ts';
import { scratchPaths } from './scratch.ts';

/** `test`, skipped where the sandbox cannot run. CI never skips, so that a broken runner cannot pass unseen. */
export const confinedTest = test.skipIf(!sandboxWorks && !process.env.CI);
/** For what rests on namespaces. */
export const linuxTest = test.skipIf(process.platform !== 'linux' || (!sandboxWorks && !process.env.CI));

export const SYSTEM_PATH = `${join(process.execPath, '..')}:/usr/bin:/bin`;

type Options = Partial<SpecRequest> & { paths?: Paths; owner?: Environment };

export function specFor({ paths = scratchPaths(), owner, ...request }: Options = {}) {
  const repository = join(paths.home, 'projects/app');
  return sandboxSpecOf(
    { paths, env: { PATH: SYSTEM_PATH, ...owner } },
    { job: 'mine', repository, confined: true, ...request },
  );
}

/** A real sandbox that ends with the test. */
export async function open(options: Options = {}) {
  const spec = specFor(options);
  const sandbox = await openSandbox(spec);
  const close = async () => sandbox[Symbol.asyncDispose]();
  onTestFinished(close);
  const run = (command: string, rest: Partial<CommandRequest> = {}) =>
    sandbox.run({ command, timeoutMs: 50_000, ...rest });
  const say = async (command: string, rest?: Partial<CommandRequest>) => (await run(command, rest)).output;
  return { ...spec.folders, spec, sandbox, run, say, close };
}

export async function listen(server: Server, path?: string) {
  await once(path ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** A web server of the owner's, on the loopback. It gives its port. */
export function serve(listener: RequestListener = (_, response) => response.end('served'), tls?: object) {
  return listen(tls ? createSecureServer(tls, listener) : createServer(listener));
}

/** Bash that waits for a condition which another process brings about. */
export const until = (condition: string) => `until ${condition}; do sleep 0.02; done 2>/dev/null`;
