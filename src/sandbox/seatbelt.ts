import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { execa } from 'execa';
import { parse } from 'unbash';
import { realPath } from '../system/real-path.ts';
import { type FileRule, outermostFirst } from './file-system.ts';
import type { SandboxSpec } from './spec.ts';

/** Closed even while nothing listens there, since the owner may start one later: databases, Docker, debuggers. */
const USUAL_SERVICES = [1433, 2375, 2376, 3306, 5432, 5672, 6379, 9200, 9222, 9229, 11211, 11434, 27017];
const BROWSER_SERVICES = ['org.chromium.', 'com.google.chrome.for.testing.'];
const DEVICES =
  '(regex #"^/dev/(null|zero|u?random|tty|ptmx|ttys[0-9]+|dtracehelper|autofs_nowait|std(in|out|err)|fd(/[0-9]+)?)$")';

/**
 * The loopback is shared on macOS, and a profile cannot tell a member's server from the owner's. So it closes the
 * ports on which something listens when the sandbox opens.
 */
export async function ownersPorts(): Promise<number[]> {
  const { stdout } = await execa('/usr/sbin/netstat', ['-an', '-p', 'tcp'], { env: {}, extendEnv: false });
  return portsToClose(stdout);
}

export function portsToClose(netstat: string): number[] {
  const listening = [...netstat.matchAll(/\.(\d+)\s+\S+\s+LISTEN\b/g)].map(([, port]) => Number(port));
  return [...new Set([...listening, ...USUAL_SERVICES])];
}

export function seatbeltCommand(
  spec: SandboxSpec,
  rules: FileRule[],
  closedPorts: number[],
  tmpLink?: string,
): string[] {
  const links = [...Object.keys(spec.links), '/tmp', '/var', '/etc'];
  const writable = rules.filter(({ access }) => access === 'write').map(({ path }) => path);
  // In a profile, the last rule that matches counts.
  const profile = [
    baseProfile(writable),
    '(deny file-read* file-write*)',
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    `(allow file-read* (literal "/") ${links.map((path) => `(literal ${quote(path)})`).join(' ')})`,
    `(allow file-read* file-write-data file-ioctl ${DEVICES})`,
    ...outermostFirst(rules).map(ruleText),
    // The bot uses these folders by name, so none may be swapped for a link.
    ...writable.map((path) => `(deny file-write-unlink (literal ${quote(path)}))`),
    ...(tmpLink
      ? [`(allow file-read* file-write-unlink (literal ${quote(tmpLink.replace(/^\/tmp/, realPath('/tmp')))}))`]
      : []),
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ];
  return ['/usr/bin/sandbox-exec', '-p', profile.join('\n')];
}

/** sandbox-runtime's rules on processes, services and the network. It only gives them out within a command line. */
function baseProfile(socketFolders: string[]): string {
  const line = wrapCommandWithSandboxMacOS({
    command: ':',
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    allowUnixSockets: socketFolders,
    allowPty: true,
    // Go verifies certificates through trustd.
    enableWeakerNetworkIsolation: true,
    // Watching files, and Chromium's link to its own helpers.
    allowMachLookup: ['com.apple.FSEvents', ...BROWSER_SERVICES.map((prefix) => `${prefix}*`)],
    // Its file rules would protect `.git/config`, `.vscode` and more under the bot's own folder, where jobs may be.
    readConfig: undefined,
    writeConfig: undefined,
  });
  const command = parse(line).commands[0]?.command;
  const words = command?.type === 'Command' ? command.args.map((word) => (word.type === 'Word' ? word.value : '')) : [];
  const profile = words.find((word) => word.startsWith('(version 1)'));
  if (profile === undefined) throw new Error('sandbox-runtime gave no profile');
  const browsers = BROWSER_SERVICES.map((prefix) => `(global-name-prefix ${quote(prefix)})`);
  return `${profile.replace(/^\(allow file-(read|write)\*\)$/gm, '')}\n(allow mach-register ${browsers.join(' ')})`;
}

function ruleText({ path, access }: FileRule): string {
  const where = `(subpath ${quote(path)})`;
  if (access === 'write') return `(allow file-read* file-write* ${where})`;
  if (access === 'read') return `(allow file-read* ${where})`;
  return `(deny file-read* file-write* ${where})`;
}

function quote(text: string): string {
  return JSON.stringify(text);
}
