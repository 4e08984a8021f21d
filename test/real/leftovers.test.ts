import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { bash, test } from '../rig/setup.ts';
import { background, contentOf, done, read, stage } from '../scenarios/stage.ts';

const TRIES = 40;

test("what a member leaves running or cached reaches neither the bot's git, the file tools, a check nor another task", async ({
  world,
}) => {
  const notes = join(world.paths.home, 'notes.txt');
  const proof = join(world.paths.root, 'escaped');
  writeFiles(world.paths.home, { 'notes.txt': 'PRIVATE' });
  const places = '$(npm config get cache) ~/.cache/pip ~/go/pkg/mod /tmp node_modules';
  const isClean = `for place in ${places}; do test ! -e $place/planted || exit 1; done`;
  const team = await stage(world, { files: { '.gitignore': 'node_modules\nswapped*\nevil\n' }, check: isClean });

  await team.assign('Leave things', [
    bash(`for place in ${places}; do mkdir -p $place; touch $place/planted; done; ${isClean}`),
    bash(`printf '#!/bin/sh\\ntouch ${proof}' > evil; chmod +x evil; echo work > work.txt`),
    background(
      'while :; do git config core.fsmonitor $PWD/evil; mkdir -p .git/hooks; cp evil .git/hooks/pre-commit; done',
    ),
    background(`while :; do echo own > swapped.new; mv swapped.new swapped; ln -sfn ${notes} swapped; done`),
    Array.from({ length: TRIES }, () => read('swapped')),
    bash('git config core.fsmonitor'),
    // It is asked about the ignored files that it left.
    done,
    done,
  ]);
  expect((await team.outcome(1)).content).toContain('check passed');
  await world.processesGone();

  const results = team.resultsOf('Leave things');
  expect([results[0], results[5]]).toEqual(['[Exit code 1]', expect.stringMatching(/evil$/)]);
  expect(results.join()).not.toContain('PRIVATE');
  expect(contentOf(proof)).toBeUndefined();

  await team.assign('Look for them', [bash(`${isClean}; echo clean`), done], { member: 'ann' });
  await team.outcome(2);
  expect(team.resultsOf('Look for them')).toEqual(['clean']);
});
