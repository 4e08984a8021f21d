// Runs one command in the sandbox. The sandbox's manager is a singleton and is heavy, so each command gets this
// process to itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import { json } from 'node:stream/consumers';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import type { ConfineRequest } from './run-command.ts';

const BLOCKED_HOSTS_FD = 3;

const { command, limits, anyHost } = (await json(process.stdin)) as ConfineRequest;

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
const [exitCode, signal] = (await once(confined, 'exit')) as [number | null, NodeJS.Signals];
SandboxManager.cleanupAfterCommand();
await SandboxManager.reset();
process.exit(exitCode ?? 128 + constants.signals[signal]);
