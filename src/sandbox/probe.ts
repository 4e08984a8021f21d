import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { messageOf } from '../system/errors.ts';
import type { Machine } from './environment.ts';
import { MissingProgram } from './launch.ts';
import { openSandbox } from './sandbox.ts';
import { sandboxSpecOf } from './spec.ts';

/** `missing` is a program that is not installed. Without it, `detail` is what the system said. */
export type SandboxProbe = { works: true } | { works: false; missing?: string; detail: string };

/** Finds out whether commands can be confined here, by opening a real sandbox and running one. */
export async function probeSandbox(machine: Machine): Promise<SandboxProbe> {
  const job = `probe-${randomUUID()}`;
  const { root, workspace } = machine.paths.job(job);
  try {
    await using sandbox = await openSandbox(sandboxSpecOf(machine, { job, repository: workspace, confined: true }));
    const { exitCode, output } = await sandbox.run({ command: ': >file >"$TMPDIR/file"', timeoutMs: 10_000 });
    if (exitCode !== 0) throw new Error(output || 'A command in the sandbox did not finish');
    return { works: true };
  } catch (error) {
    const detail = messageOf(error).replaceAll('\n', ' ');
    return error instanceof MissingProgram
      ? { works: false, missing: error.program, detail }
      : { works: false, detail };
  } finally {
    // What stopped the sandbox may be a data folder that cannot be used at all.
    await rm(root, { recursive: true, force: true }).catch(() => {});
  }
}
