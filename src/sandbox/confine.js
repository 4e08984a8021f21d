// Runs one command in the sandbox. The sandbox's manager is a singleton and is heavy, so each command gets this
// process to itself. It is JavaScript so that Node can start it from the sources and from the build alike.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import { json } from 'node:stream/consumers';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';

const BLOCKED_HOSTS_FD = 3;

const { command, limits, anyHost } = /** @type {import('./run-command.ts').ConfineRequest} */ (
  await json(process.stdin)
);

await SandboxManager.initialize(
  {
    network: { allowedDomains: limits.hosts, deniedDomains: [], allowLocalBinding: true },
    filesystem: {
      allowWrite: limits.writable,
      denyWrite: limits.readOnly,
      denyRead: limits.hidden,
      allowRead: limits.readable,
    },
  },
  async ({ host }) => {
    if (!anyHost) writeSync(BLOCKED_HOSTS_FD, `${host}\n`);
    return anyHost;
  },
);

const confined = spawn(await SandboxManager.wrapWithSandbox(command, 'bash'), {
  shell: true,
  stdio: ['ignore', 'inherit', 'inherit'],
});
const [exitCode, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(confined, 'exit'));
SandboxManager.cleanupAfterCommand();
await SandboxManager.reset();
process.exit(exitCode ?? 128 + constants.signals[signal]);
