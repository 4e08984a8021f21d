import { randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { execa, execaSync } from 'execa';
import { Redis } from 'ioredis';

export type Valkey = Awaited<ReturnType<typeof startValkey>>;

/** A real server on a free loopback port, with a password. It saves nothing, so it always starts empty. */
export async function startValkey() {
  const program = ['valkey-server', 'redis-server'].find(isInstalled);
  if (!program) throw new Error('This needs valkey-server or redis-server on the PATH. .ci/run installs one.');
  const port = await freePort();
  const password = randomBytes(16).toString('hex');
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--requirepass', password, '--save', ''];

  async function launch() {
    const server = execa(program ?? '', settings, { cwd: tmpdir(), reject: false });
    const kill = async () => {
      server.kill('SIGKILL');
      await server;
    };
    for await (const [output] of on(server.stdout, 'data', { close: ['end'] })) {
      if (String(output).includes('Ready to accept connections')) return { pid: server.pid, kill };
    }
    throw new Error(`${program} did not start:\n${(await server).stdout}`);
  }
  let running = await launch();

  return {
    url,
    port,
    password,
    pid: () => running.pid,
    /** The keys of the packets that have not been delivered. */
    async packets() {
      const client = new Redis(url);
      return (await client.keys('*').finally(() => client.disconnect())).filter((key) => /:\d+$/.test(key));
    },
    async restart() {
      await running.kill();
      running = await launch();
    },
    close: () => running.kill(),
  };
}

function isInstalled(program: string) {
  return !execaSync(program, ['--version'], { reject: false }).failed;
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
