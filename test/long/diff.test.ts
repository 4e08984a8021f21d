import { expect } from 'vitest';
import { bash, test, tool, write } from '../rig/setup.ts';
import { stage } from '../scenarios/stage.ts';

const done = (commit_message: string) => tool('mcp__team__report', { status: 'done', summary: 'Ok.', commit_message });

test('a change is read page by page, answered about one file, and lands under its own messages', async ({ world }) => {
  const team = await stage(world, { files: { 'app.txt': 'one\n' } });
  const { me, project } = team;
  await team.assign('Count', [
    bash('seq 40 > app.txt; for n in $(seq 60); do echo $n > part-$n.txt; done'),
    done('Count to forty'),
    write('part-1.txt', 'uno\n'),
    done('Say it in Spanish'),
  ]);
  const outcome = await team.outcome(1);
  const first = await me.tap(outcome, 'Diff');
  expect(first).toMatchObject({ ephemeral: true, content: expect.stringContaining('File 1 of 61 · page 1 of 2') });
  /** The same message, once it shows this and has the patch. */
  const showing = (text: string) =>
    world.discord.until(() =>
      world.discord
        .history()
        .find(({ id, content, files }) => id === first.message?.id && content.includes(text) && files.length === 1),
    );

  await me.tap(await showing('page 1 of 2'), 'Next');
  await me.select(await showing('+40'), '📄 2. part-1.txt');
  await me.tap(await showing('File 2 of 61'), 'Previous');
  await me.tap(await showing('page 2 of 2'), 'Next');
  await me.reply(await showing('File 2 of 61'), 'In Spanish, please');
  await team.heard('Count', 'About the file "part-1.txt":\nIn Spanish, please');

  const second = await world.discord.message(({ id, buttons }) => id !== outcome.id && buttons.includes('Merge'));
  project.commit({ 'other.txt': '' });
  await me.tap(second, 'Merge');
  await world.eventually(() => project.git('log', '-1', '--format=%s') === 'Say it in Spanish');
  expect(project.git('log', '-2', '--graph', '--format=%s')).toBe('* Say it in Spanish\n* Count to forty');
});
