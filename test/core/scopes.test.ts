import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { covers, scopeOf } from '../../src/core/decisions/scopes.ts';
import type { Action } from '../../src/core/values.ts';

function command(line: string, sandboxed = false): Action {
  return { kind: 'command', command: line, sandboxed };
}

function isCovered(allowed: string, line: string): boolean {
  return covers(scopeOf(command(allowed)), command(line));
}

describe('what Always allow would cover', () => {
  test.for([
    ['npm test -- --watch', 'npm test'],
    ['npm run build --silent', 'npm run build'],
    ['ssh gpu1 nvidia-smi', 'ssh gpu1'],
    ['cargo test 2>&1', 'cargo test'],
  ])('%s gives the prefix %s', ([line = '', prefix = '']) => {
    expect(scopeOf(command(line))).toEqual({ kind: 'prefix', words: prefix.split(' '), sandboxed: false });
  });

  test.for([
    'make',
    'rm -rf build',
    'bash deploy.sh',
    '/usr/bin/python3 train.py',
    'sudo apt update',
    'npm test && npm publish',
    'CI=1 npm test',
    'npm run',
    'npm run --silent build',
  ])('%s gives only itself', (line) => {
    expect(scopeOf(command(line))).toEqual({ kind: 'command', command: line, sandboxed: false });
    expect([isCovered(line, line), isCovered(line, `${line} more`)]).toEqual([true, false]);
  });

  test('a host covers fetches from it, and no other host', () => {
    const scope = scopeOf({ kind: 'host', host: 'example.com' });
    expect(covers(scope, { kind: 'fetch', host: 'example.com', url: 'https://example.com/a' })).toBe(true);
    expect(covers(scope, { kind: 'host', host: 'www.example.com' })).toBe(false);
  });

  test('an approval inside the sandbox does not cover leaving it', () => {
    expect(covers(scopeOf(command('npm test', true)), command('npm test', false))).toBe(false);
    expect(covers(scopeOf(command('npm test', false)), command('npm test', true))).toBe(true);
  });

  test.for(['npm testing', 'npm', 'npm install', './npm test', 'X=1 npm test', '! npm test', 'npm test "'])(
    'npm test does not cover %s',
    (line) => expect(isCovered('npm test', line)).toBe(false),
  );

  test.for(['ssh gpu1 -o ProxyCommand=other', 'ssh gpu1 *', 'ssh gpu2 ls'])('ssh gpu1 does not cover %s', (line) => {
    expect(isCovered('ssh gpu1 ls', line)).toBe(false);
  });
});

describe('an allowed prefix', () => {
  const plainWord = fc.constantFrom('--watch', 'a.ts', '-t', "'x; $(y)'", '"a b"', 'a\\;b', '文件', '2>&1');
  const words = fc.array(plainWord, { maxLength: 3 }).map((list) => list.map((word) => ` ${word}`).join(''));
  const chain = fc.constantFrom(';', '&&', '||', '|', '|&', '&', '\n', '# note\n').map((joint) => `${joint}other`);
  const substitution = fc.constantFrom('$(other)', '`other`', '$X', `\${X:-$(other)}`, '$((1+X))', '$[X]');
  const surroundings = fc.constantFrom('_', '"_"', 'a_b', '--x=_', "'a'_", '"a _ b"', '{a,_}', '$"_"', '@(a|_)', '[_]');
  const embedded = fc.tuple(surroundings, substitution).map(([around, inner]) => ` ${around.split('_').join(inner)}`);
  const redirection = fc.constantFrom(
    '>f',
    '>>f',
    '<f',
    ' 2>f',
    '&>f',
    '>|f',
    '<>f',
    '>&f',
    '<<<f',
    ' <(other)',
    ' >(other)',
  );
  const options = { seed: 1, numRuns: 2000 };

  test('covers any plain arguments', () => {
    fc.assert(
      fc.property(words, (rest) => void expect(isCovered('npm test', `npm test${rest}`)).toBe(true)),
      options,
    );
  });

  test.for([
    ['chained', chain],
    ['substituted', embedded],
    ['redirected', redirection],
  ] as const)('never covers a %s command', ([, addition]) => {
    const lines = fc
      .tuple(words, fc.constantFrom('', ' '), addition, words)
      .map((parts) => `npm test${parts.join('')}`);
    fc.assert(
      fc.property(lines, (line) => void expect(isCovered('npm test', line)).toBe(false)),
      options,
    );
  });

  test('answers for any text at all, without throwing', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;\'"`\\\n#!=*') });
    fc.assert(
      fc.property(noise, (line) => void expect(isCovered(line, line)).toBe(true)),
      options,
    );
  });
});
