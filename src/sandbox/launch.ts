import { randomBytes } from 'node:crypto';
import { accessSync, constants } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { attempt } from '../system/errors.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import { type Connection, connect, type Wrapper } from './connection.ts';
import { rulesAtLaunch } from './file-system.ts';
import { type Network, openNetwork } from './network.ts';
import type { SandboxSpec } from './spec.ts';

/** A socket's whole path has about 100 bytes, of which tools need half for their own names. */
const LONGEST_TMPDIR = 48;
const OPEN_TIMEOUT_MS = 30_000;

/** A sandbox's processes and servers, from their start to their end. */
export interface Instance extends AsyncDisposable {
  connection: Connection;
  /** Absent if nothing is confined. */
  network: Network | undefined;
}

export class MissingProgram extends Error {
  readonly program: string;

  constructor(program: string) {
    super(`${program} is not installed`);
    this.program = program;
  }
}

export async function launch(spec: SandboxSpec, approvedHosts: () => string[], ports: number[]): Promise<Instance> {
  const { folders, own, confined } = spec;
  const usesBubblewrap = confined && process.platform !== 'darwin';
  const bwrap = usesBubblewrap ? findProgram('bwrap', spec.searchPath) : undefined;
  const bash = findProgram('bash', spec.searchPath);
  await Promise.all(spec.neededFolders.map((folder) => mkdir(folder, { recursive: true })));

  await using stack = new AsyncDisposableStack();
  const tmp = usesBubblewrap ? '/tmp' : await shortPathTo(folders.tmp, stack);
  const tmpLink = usesBubblewrap || tmp === folders.tmp ? undefined : tmp;
  let network: Network | undefined;
  let wrapper: Wrapper = { command: [] };
  if (confined) {
    // Only the bot writes here: its sockets and certificates for this one sandbox.
    const folder = await mkdtemp(join(folders.root, 'run-'));
    stack.defer(() => rm(folder, { recursive: true, force: true }));
    network = stack.use(await openNetwork(spec.network, approvedHosts, ports, folder));
    const rules = await rulesAtLaunch(spec, folder);
    wrapper = bwrap
      ? // On the command line, the mounts would fill a member's `ps`.
        { command: [bwrap, '--args', '3', '--'], fd3: `${bubblewrapArguments(spec, rules, folder).join('\0')}\0` }
      : { command: (await import('./seatbelt.ts')).seatbeltCommand(spec, rules, network.closedPorts, tmpLink) };
  }

  const connection = connect(wrapper, `/usr/bin:/bin:${spec.searchPath}`);
  stack.defer(connection.end);
  const deadline = setTimeout(connection.end, OPEN_TIMEOUT_MS);
  await Promise.all([
    connection.call('configure', {
      bash,
      workspace: folders.workspace,
      stateFolder: own.state,
      outputFolder: own.output,
      env: { ...spec.env, ...network?.env, TMPDIR: tmp },
      home: spec.home,
      tmpLink,
    }),
    network?.attach(connection),
  ]).finally(() => clearTimeout(deadline));

  const resources = stack.move();
  return { connection, network, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

function findProgram(name: string, searchPath: string): string {
  const candidates = searchPath.split(delimiter).map((folder) => join('/', folder, name));
  const found = candidates.find((path) => attempt(() => accessSync(path, constants.X_OK) ?? true));
  if (found === undefined) throw new MissingProgram(name);
  return found;
}

/** If the bot dies, it is the supervisor that removes the link. */
async function shortPathTo(folder: string, stack: AsyncDisposableStack): Promise<string> {
  if (Buffer.byteLength(folder) <= LONGEST_TMPDIR) return folder;
  const link = `/tmp/teamlead-tmp-${randomBytes(6).toString('hex')}`;
  await symlink(folder, link);
  stack.defer(() => rm(link, { force: true, recursive: true }));
  return link;
}
