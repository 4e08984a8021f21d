// A large repository's workspace, made by the job that a task runs, against git's own quickest way.
import { join } from 'node:path';
import { describeError } from '../../../src/language/wording.ts';
import { createPaths } from '../../../src/system/paths.ts';
import { createSecrets } from '../../../src/system/secrets.ts';
import { prepare } from '../../../src/workspace/jobs/prepare.ts';
import { startWorld } from '../../rig/world.ts';
import { type Row, timesFloor } from '../figure.ts';
import { inTurns, medians, timed, using } from '../sampling.ts';

const FILES = 20_000;

export const workspace: Row = (runs) =>
  using(startWorld({ start: false }), async ({ paths, project, env }) => {
    const files = Array.from({ length: FILES }, (_, n) => [`part-${n % 200}/file-${n}.txt`, `${n}\n`.repeat(100)]);
    const { path, git, commit } = project('large');
    // Packed once, here, and not in the background while the clock runs.
    git('config', 'gc.auto', '0');
    commit(Object.fromEntries(files));
    git('gc', '--quiet');
    const layout = createPaths({ ...paths, envFile: join(paths.run, '.env') });
    const deps = { paths: layout, describeError, secrets: createSecrets(), botSecrets: [], env };
    // Only what the job reads.
    const team = { id: 'team', name: 'team', base: 'main', copy: [], approvals: [], project: { name: 'large', path } };
    const context = { submit: async () => {}, signal: new AbortController().signal };

    let count = 0;
    const sides = {
      value(number: number) {
        const task = { id: `task-${number}`, number, after: [], git: { pull: [] }, grants: { actions: [] } };
        return prepare(deps, { team, task, confinement: 'sandboxed' } as never, context as never);
      },
      floor: async (number: number) => void git('worktree', 'add', '--detach', join(paths.root, `worktree-${number}`)),
    };
    const samples = await inTurns(runs, sides, (make) => timed(() => make(++count)));
    const measure = 'A workspace of 20,000 files, against `git worktree add`';
    return [{ measure, unit: 'ms', ...medians(samples, (ms) => ms), target: timesFloor(1.2) }];
  });
