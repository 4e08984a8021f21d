import { accessTo } from '../../sandbox/file-system.ts';
import { type SandboxSpec, writeAccess } from '../../sandbox/spec.ts';

const REFUSED = /ECONNREFUSED|connection refused|couldn't connect to server|failed to connect to (localhost|127\.)/i;
const NOT_FOUND = /ENOENT|EACCES|EPERM|no such file|not found|does not exist|not permitted|permission denied/i;
const READ_ONLY = /EROFS|read-only file system/i;
const PATH = /(?<![\w.:/])\/[^\s'"`:,()‘’]+/g;

/**
 * What to ask for, if a failure looks like the sandbox's doing. The sandbox itself cannot say: inside it, a closed port
 * and a hidden folder simply do not exist.
 */
export function hintsFor(failure: string, spec: SandboxSpec, blockedHosts: string[] = []): string[] {
  if (!spec.confined) return [];
  const lines = failure.split('\n').filter((line) => NOT_FOUND.test(line));
  // Decided by the path alone, so that the answer tells nothing of what exists out there.
  const hidden = lines.flatMap((line) => line.match(PATH) ?? []).find((path) => isHidden(spec, path));
  return [
    REFUSED.test(failure) && "If that is a service on the user's machine, ask for its port with `access`.",
    hidden && `${hidden} is outside the sandbox. If the task needs it, ask for its folder with \`access\`.`,
    READ_ONLY.test(failure) && 'Only your workspace, /tmp and your home folder can be written.',
    blockedHosts.length > 0 &&
      `The sandbox kept it from ${blockedHosts.join(', ')}. If it needs one, ask with \`access\`.`,
  ].flatMap((hint) => (hint ? [`[${hint}]`] : []));
}

function isHidden(spec: SandboxSpec, path: string): boolean {
  const access = accessTo(spec.rules, path);
  return access !== 'read' && access !== 'write' && writeAccess(spec, path) === 'elsewhere';
}
