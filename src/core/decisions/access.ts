import type { Task } from '../tasks/record.ts';
import { stopProcesses, tell } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import type { Transaction } from '../transaction.ts';
import type { Access, Opening } from '../values.ts';

/** What a sandbox may reach beyond its own folders: the team's settings, and what was opened to the task. */
export function accessOf(
  team: Team,
  granted: Access,
): { hosts: string[]; anyHost: boolean; ports: number[]; read: string[] } {
  return {
    hosts: [...granted.hosts, ...team.approvals.flatMap(({ scope }) => (scope.kind === 'host' ? scope.host : []))],
    anyHost: team.permissions === 'bypass',
    ports: [...team.ports, ...granted.ports],
    read: [...team.read, ...granted.read],
  };
}

export function noAccess(): Access {
  return { hosts: [], ports: [], read: [], deniedHosts: [] };
}

export function isOpen(team: Team, granted: Access, opening: Opening): boolean {
  const { hosts, ports, read } = accessOf(team, granted);
  if (opening.kind === 'host') return hosts.includes(opening.host);
  if (opening.kind === 'port') return ports.includes(opening.port);
  return read.some((folder) => `${opening.path}/`.startsWith(`${folder}/`));
}

/** The host to ask the user about after a command has failed, if the sandbox kept it from one that is still undecided. */
export function hostToAsk(
  team: Team,
  granted: Access,
  { output, blockedHosts }: { output: string; blockedHosts: string[] },
): string | undefined {
  const undecided = blockedHosts.filter(
    (host) => !granted.deniedHosts.includes(host) && !isOpen(team, granted, { kind: 'host', host }),
  );
  // Tools also call home in passing. The host that the output names is the likelier cause.
  return undecided.find((host) => output.includes(host)) ?? undecided[0];
}

/** Opens it for the rest of the task. `decision` is the one that a held call is waiting for, if any. */
export function openToTask(tx: Transaction, task: Task, opening: Opening, decision?: string): void {
  const { grants } = task;
  if (opening.kind === 'host') grants.hosts = [...new Set([...grants.hosts, opening.host])];
  else if (opening.kind === 'port') grants.ports = [...new Set([...grants.ports, opening.port])];
  else grants.read = [...new Set([...grants.read, opening.path])];
  if (decision || opening.kind === 'read') tell(tx, task, { kind: 'approved', action: opening }, decision);
  // A folder cannot be added to a sandbox that is running.
  if (opening.kind === 'read') stopProcesses(tx, task);
}
