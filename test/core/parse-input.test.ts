import { expect, test } from 'vitest';
import {
  headline,
  named,
  readList,
  readModel,
  readName,
  readPorts,
  readTaskNumber,
  readTaskNumbers,
  readText,
  readTimeRange,
  readVariables,
  slug,
} from '../../src/core/parse-input.ts';
import { readRoster } from '../../src/core/teams/read-roster.ts';

test.for(['felix', ' FELIX ', '@Felix', 'Ｆｅｌｉｘ', '＠felix', 'fe\u200blix'])('%j finds Felix', (typed) => {
  expect(named([{ name: 'Chris' }, { name: 'Felix' }], typed)).toEqual({ name: 'Felix' });
});

test('spaces of any kind in a name are one hyphen in its slug', () => {
  expect(slug(' Code\u3000 Reviewer')).toBe('code-reviewer');
});

test.for(['研究员', 'Zoë', 'प्रिया', 'QA 2', 'front_end'])('%s is a name', (name) => {
  expect(readName(name)).toBe(name);
});

test.for(['', '  ', '..', '../etc', 'a/b', '-rf', 'a.lock', '<@1>', '🙂'])('%j is not a name', (typed) => {
  expect(() => readName(typed)).toThrow('unsafe-name');
});

test('a roster is split at separators of either width, and keeps the colons in a role', () => {
  expect(readRoster('研究员，工程师：后端、Felix; chris: reviews: strictly,, ')).toEqual([
    { name: '研究员' },
    { name: '工程师', role: '后端' },
    { name: 'Felix' },
    { name: 'chris', role: 'reviews: strictly' },
  ]);
});

test.for(['3', '#3', ' # 3 ', '＃３', '03', '#3 Fix the 2 logins'])('%j is task 3', (typed) => {
  expect(readTaskNumber(typed)).toBe(3);
});

test.for(['', '0', '-3', '3.5', 'three', '3 4', '#', '99999999999'])('%j is no task', (typed) => {
  expect(() => readTaskNumber(typed)).toThrow('unknown-task');
});

test.for(['1,2', '1 2', '#1#2', '# 1， # 2', '１、２', '1; 2; 1,'])('%j is tasks 1 and 2', (typed) => {
  expect(readTaskNumbers(typed)).toEqual([1, 2]);
});

test('text keeps its own spelling and lines, and cannot be blank', () => {
  expect(readText('  ｘ = 1\n  y \n')).toBe('ｘ = 1\n  y');
  expect(() => readText(' \u3000\n')).toThrow('empty-text');
});

test('a headline is one line, and is never cut inside a character', () => {
  expect(headline(' one\n two ', 10)).toBe('one two');
  expect(headline('🙂'.repeat(9), 4)).toBe('🙂🙂🙂…');
});

test('a headline finds the words after a long run of blanks', () => {
  expect(headline(`a${' '.repeat(200)}b`, 10)).toBe('a b');
});

test.for([
  [' Sonnet ', 'sonnet'],
  ['ＯＰＵＳ[1m]', 'opus[1m]'],
  ['arn:aws:bedrock:eu:1:profile/AbC', 'arn:aws:bedrock:eu:1:profile/AbC'],
  ['', undefined],
])('the model %j is read as %s', ([typed, model]) => {
  expect(readModel(typed)).toBe(model);
});

test.for(['--help', 'two words'])('%j is no model', (typed) => {
  expect(() => readModel(typed)).toThrow('bad-model');
});

test.for([
  ['A, B=1 C', { A: undefined, B: '1', C: undefined }],
  ['export NODE_ENV = test; export PORT=1', { NODE_ENV: 'test', PORT: '1' }],
  ['A＝1，b＝“x, Y”，', { A: '1', b: 'x, Y' }],
  ['NODE_ENV=test, Database_url', { NODE_ENV: 'test', Database_url: undefined }],
  ['NODE_OPTIONS=—trace-warnings', { NODE_OPTIONS: '--trace-warnings' }],
  ['CONN=Server=db;Database=app', { CONN: 'Server=db;Database=app' }],
  ['URL=postgres://h/db?a=1,b=2, EMPTY=', { URL: 'postgres://h/db?a=1,b=2', EMPTY: '' }],
  ['NAME=two words', { NAME: 'two words' }],
] as const)('the variables in %s', ([typed, meant]) => {
  expect(Object.fromEntries(readVariables(typed).map(({ name, value }) => [name, value]))).toStrictEqual(meant);
});

test('ports and folders are read as a phone types them', () => {
  expect(readPorts('５４３２，localhost:6379 80.')).toEqual([5432, 6379, 80]);
  expect(readList('“~/My Data”, lib')).toEqual(['~/My Data', 'lib']);
});

test.for([
  ['felix: "writes code, tests, and docs", chris', ['felix', 'chris']],
  ['felix: writes code; chris: reviewer, dana', ['felix', 'chris', 'dana']],
  ['felix, chris and dana, and eve', ['felix', 'chris', 'dana', 'eve']],
] as const)('the roster %j has %j', ([typed, names]) => {
  expect(readRoster(typed).map(({ name }) => name)).toEqual(names);
});

test.for(['felix: writes code, tests, and docs', 'felix: code, tests, and docs', '小王：编写后端代码、测试'])(
  'the roster %j gets a question',
  (typed) => {
    expect(() => readRoster(typed)).toThrow('unclear-role');
  },
);

test("a suggestion's label counts as its task", () => {
  expect(readTaskNumbers('1, #2 Fix 3 logins, #4 too · waiting for a job, 5')).toEqual([1, 2, 5]);
});

test.for(['23:00-08:00', '23:00 – 8:00', '２３：００～０８：００', '11pm to 8 AM', '23点到8点', '23-8'])(
  '%j is a night',
  (typed) => {
    expect(readTimeRange(typed)).toEqual({ from: 23 * 60, to: 8 * 60 });
  },
);

test.for(['23:00', '8-8', '25:00-08:00', '23:60-08:00', '13pm-8am', 'night'])('%j is no range of times', (typed) => {
  expect(readTimeRange(typed)).toBeUndefined();
});
