import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isReadOnly } from '../../src/sandbox/read-only.ts';
import { writeFiles } from '../rig/project.ts';
import { open, specFor } from './open.ts';
import { scratchPaths } from './scratch.ts';

function accepted(commands: string[], confined: boolean) {
  const paths = scratchPaths();
  const spec = specFor({ paths, confined });
  writeFiles(spec.folders.workspace, { 'src/a.ts': '', 'bare/HEAD': '' });
  symlinkSync(paths.home, join(spec.folders.workspace, 'out'));
  return commands.filter((command) => isReadOnly(command, spec));
}

const ANYWHERE = [
  ...['ls -la', 'pwd; echo "done"', 'cd src && cat a.ts | head -n 5 | wc -l', `grep -rn 'a$' src 2>/dev/null || true`],
  ...[
    `find . -name '*.ts' -type f`,
    'rg -n "a b" src 2>&1 | sort | uniq -c',
    'sed -n 1,20p src/a.ts',
    'cat ../inbox/note',
  ],
];
const ONLY_CONFINED = [
  ...[
    'git status --short',
    'git --no-pager log --oneline -5',
    'cd src && git diff HEAD~1',
    'git show HEAD:a',
    'git branch -a',
  ],
  ...[
    'cat /etc/hosts',
    'cat out/notes',
    'cat ~/notes',
    'cat ../../x',
    'cat src/*.ts',
    'cat o*/notes',
    'grep -R a .',
    'grep -fout a',
  ],
  ...[
    'grep --file=out/notes a',
    'find -L .',
    'rg --follow a',
    'cd .. && ls',
    'cd src; cat ../out/x',
    'wc --files0-from=list',
    'diff -r . src',
  ],
];
const NEVER = [
  ...[
    '',
    'rm a',
    './ls',
    'ls > a',
    'ls >> a',
    'ls >& a',
    'ls &',
    'ls; rm a',
    'ls | sh',
    'ls $(rm a)',
    'ls `rm a`',
    'ls "$(rm a)"',
  ],
  ...[
    'ls <(rm a)',
    'echo $A',
    'echo $[a]',
    'PATH=. ls',
    '(ls)',
    'ls "',
    'cat <<E\n$(rm a)\nE',
    'ls() { rm a; }',
    'echo {PATH}>/dev/null',
  ],
  ...[
    'find . -delete',
    'find . -exec rm {} +',
    'find . -{delete,print}',
    `find . -de'lete'`,
    'find . -de\\lete',
    'find *',
    'find . -fprint a',
  ],
  ...[
    'rg --pre sh a',
    'sort -o a b',
    'sort --out=a',
    'uniq a b',
    'sed -i s/a/b/ a',
    'sed -n 1p -i a',
    'sed -n "1e ls" a',
    'constructor',
  ],
  ...[
    'git commit',
    'git branch new',
    'git branch -D a',
    'git tag v1',
    'git -c core.pager=sh log',
    'git diff --output=a',
    'git grep -Osh a',
  ],
  ...['git -C bare status', 'cd bare && git status', 'cd b* && git status', 'cd - && git status', 'git remote add a b'],
];

test.each([
  [true, [...ANYWHERE, ...ONLY_CONFINED]],
  [false, ANYWHERE],
])('with confined %s, accepts only what surely reads', (confined, expected) => {
  expect(accepted([...ANYWHERE, ...ONLY_CONFINED, ...NEVER], confined)).toEqual(expected);
});

test('starts where the shell is', async () => {
  const { run, spec, workspace } = await open({ confined: false });
  await run('cd /');
  expect([isReadOnly('ls', spec), isReadOnly('ls', spec, workspace)]).toEqual([false, true]);
});
