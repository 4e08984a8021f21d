import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Workbench } from './workbench.ts';

const refusal = (code: string): object => ({ problem: { code } });

it('finds a project and a branch as they were meant', async () => {
  const { projects, project } = new Workbench();
  const found = { name: '我的 app', path: project.path, branch: 'main' };
  for (const typed of [' 我的 ＡＰＰ ', project.path, '~/projects/我的 app/']) {
    expect(await projects.resolve(typed)).toEqual(found);
  }
  expect(await projects.resolveBranch(project.path, 'MAIN')).toBe('main');
  await expect(projects.resolveBranch(project.path, '--all')).rejects.toMatchObject(refusal('unknown-branch'));
  project.sh('git checkout -q --detach');
  expect((await projects.resolve(found.name)).branch).toBeUndefined();
});

it('says why a folder cannot be a project', async () => {
  const bench = new Workbench();
  bench.folder(bench.paths.projects).sh('mkdir -p plain broken/.git; git init -q empty; git init -q ../outside');
  const causes = {
    missing: 'unknown-project',
    plain: 'not-a-repository',
    empty: 'no-commit',
    broken: 'project-unusable',
    '../outside': 'project-outside',
  };
  for (const [typed, code] of Object.entries(causes)) {
    await expect(bench.projects.resolve(typed)).rejects.toMatchObject(refusal(code));
  }
});

it('lets only untracked files in the project be copied', async () => {
  const { projects, project, paths } = new Workbench();
  project.write({ '.env': '', 'certs/dev.pem': '' }).sh('ln -s ~/.gitconfig link');
  await projects.verifyCopy(project.path, ['.env', 'certs/']);
  for (const path of ['app.txt', 'missing', '.', '.git/config', 'link', join(paths.home, '.gitconfig')]) {
    await expect(projects.verifyCopy(project.path, [path])).rejects.toMatchObject(refusal('bad-copy'));
  }
});

it('suggests the checks that a project has', async () => {
  const { projects, project } = new Workbench();
  project.write({
    'package.json': JSON.stringify({ scripts: { lint: 'biome ci', test: 'vitest' } }),
    'pnpm-lock.yaml': '',
    Makefile: 'build := 1\ntest: all\n',
  });
  expect(await projects.suggestChecks(project.path)).toEqual(['pnpm test', 'pnpm run lint', 'make test']);
});
