import { join } from 'node:path';
import { expect, test } from 'vitest';
import { portsToClose, seatbeltCommand } from '../../src/sandbox/seatbelt.ts';
import { writeFiles } from '../rig/project.ts';
import { specFor } from './open.ts';
import { scratchPaths } from './scratch.ts';

const NETSTAT = `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.7890         *.*                    LISTEN
tcp46      0      0  *.8080                 *.*                    LISTEN
tcp6       0      0  ::1.631                *.*                    LISTEN
tcp4       0      0  127.0.0.1.3000         127.0.0.1.50123        TIME_WAIT`;

function profile(closedPorts: number[] = []) {
  const paths = scratchPaths();
  writeFiles(paths.home, { 'data "1"/set': '' });
  const spec = specFor({ paths, read: [join(paths.home, 'data "1"')] });
  const [program, flag, text = ''] = seatbeltCommand(spec, spec.rules, closedPorts);
  expect([program, flag]).toEqual(['/usr/bin/sandbox-exec', '-p']);
  return { paths, ...spec.folders, text, lines: text.split('\n') };
}

test("closes the ports on which the owner listens and the usual databases, but not a member's", () => {
  const ports = portsToClose(NETSTAT);
  expect(ports).toEqual(expect.arrayContaining([7890, 8080, 631, 5432, 6379]));
  expect(ports).not.toContain(3000);
  const outbound = profile([7890]).lines.filter((line) => line.includes('network-outbound (remote ip'));
  expect(outbound).toEqual([
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:7890"))',
  ]);
});

test("lets Go verify TLS, and allows unix sockets only in the job's folders", () => {
  const { text, root } = profile();
  expect(text).toContain('(allow mach-lookup (global-name "com.apple.trustd.agent"))');
  const sockets = [...text.matchAll(/remote unix-socket \((.*?)\)/g)].map(([, filter]) => filter);
  expect(new Set(sockets.map((filter) => filter?.startsWith(`subpath "${root}/`)))).toEqual(new Set([true]));
});

test('reads by an allow-list, in which the nearest rule comes last', () => {
  const { paths, workspace, inbox, text, lines } = profile();
  function lastRuleOn(path: string) {
    const covers = (line: string) =>
      `${path}/`.startsWith(`${JSON.parse(/^\(\w+ file-.*\(subpath (".*")\)\)$/.exec(line)?.[1] ?? '"none"')}/`);
    return lines.findLast(covers)?.replace(/ \(subpath.*/, ')') ?? 'none';
  }
  const denied = '(deny file-read* file-write*)';
  expect(
    [
      `${workspace}/.git/config`,
      inbox,
      join(paths.home, 'data "1"/set'),
      paths.database,
      paths.home,
      '/Volumes/disk',
    ].map(lastRuleOn),
  ).toEqual(['(allow file-read* file-write*)', '(allow file-read*)', '(allow file-read*)', denied, denied, 'none']);
  expect(lines).toContain(denied);
  expect(text).not.toMatch(/^\(allow file-(read|write)\*\)$|\.mcp\.json|\.vscode/m);
  const brackets = text.replace(/"(\\.|[^"\\])*"|;.*/g, '');
  expect(brackets.split('(').length).toBe(brackets.split(')').length);
});
