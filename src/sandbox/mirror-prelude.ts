import { LOOPBACK_HOST } from './package-hosts.ts';

/**
 * Bash to run first inside the sandbox, so that mirrors on this machine or its network can be reached.
 *
 * The sandbox tells clients to dial such addresses directly, but on Linux it has a network of its own, where they lead
 * nowhere. So private addresses are sent to its proxy, and each allowed loopback port is relayed through it. Other
 * loopback ports stay the sandbox's own, for the servers that a command starts.
 */
export function mirrorPrelude(hosts: string[]): string {
  const relays = hosts.flatMap((host) => {
    const [, name, port] = LOOPBACK_HOST.exec(host) ?? [];
    return process.platform === 'linux' && name && port ? [relay(name, port)] : [];
  });
  return ['export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1', ...relays, ''].join('\n');
}

function relay(name: string, port: string): string {
  const address = name === 'localhost' ? '127.0.0.1' : name;
  return `(
  login=\${HTTP_PROXY#*//}; login=\${login%@*}
  socat TCP-LISTEN:${port},bind=${address},fork,reuseaddr \\
    "PROXY:127.0.0.1:${name}:${port},proxyport=\${HTTP_PROXY##*:},proxyauth=\${login//%3D/=}" &
  until : </dev/tcp/${address}/${port} || ! kill -0 $!; do sleep 0.01; done
) >/dev/null 2>&1`;
}
