import { expect, test } from 'vitest';
import { desiredJobs } from '../../src/core/subjects.ts';
import { resolveTeam } from '../../src/core/teams/queries.ts';
import { DESTINATION, OWNER, only, refusal, TestTeam } from './test-team.ts';

/** Runs a task with `branch` checked out, and points `web` at the implicit team. */
async function runOn(web: TestTeam, branch: string) {
  const project = { name: 'blog', path: '/projects/blog', branch };
  await web.submit({ type: 'one-off', by: OWNER, destination: DESTINATION, project, text: 'Fix it', files: [] });
  web.teamId = only(Object.values(web.state.teams).filter((team) => team.implicit)).id;
}

const basesOfClones = ({ state }: TestTeam) =>
  desiredJobs(state).flatMap((job) => (job.kind === 'prepare' ? job.team.base : []));

test('each run starts from the branch that is checked out, even while another is under way', async () => {
  const web = await TestTeam.open();
  await runOn(web, 'main');
  await runOn(web, 'develop');
  expect(basesOfClones(web)).toEqual(['main', 'develop']);

  await web.submit({ type: 'configure', ...web.command, settings: { base: 'release' } });
  expect(basesOfClones(web)).toEqual(['release', 'release']);
});

test('a run that is reopened is still offered to the branch that it started from', async () => {
  const web = await TestTeam.open();
  await runOn(web, 'feature');
  await web.submit({ type: 'cancel', by: OWNER, task: web.task(1).id });
  await runOn(web, 'main');
  await web.submit({ type: 'cancel', by: OWNER, task: web.task(2).id });
  expect(web.team.base).toBe('main');

  await web.write(1, 'Carry on');
  await web.tell(1, { type: 'prepared', branch: 'team/run-blog/1', conflicts: [] });
  await web.tell(1, { type: 'delivered', messages: web.task(1).conversation.inbox.map(({ id }) => id) });
  await web.finish(1);
  expect(only(web.posts('outcome')).view.outcome.work?.base).toBe('feature');
});

test("beside a created team, a run leaves doubt only about its own task's number, until that is done", async () => {
  const web = await TestTeam.open();
  const teamHere = async (task?: number) => resolveTeam(web.state, undefined, DESTINATION.channelId, task).name;
  await runOn(web, 'main');
  expect([await teamHere(), await teamHere(2)]).toEqual(['web', 'web']);
  await expect(teamHere(1)).rejects.toMatchObject(refusal({ code: 'ambiguous-team', known: ['web', 'run-blog'] }));

  await web.tell(1, { type: 'prepared', branch: 'team/run-blog/1', conflicts: [] });
  await web.finish(1);
  expect(await teamHere(1)).toBe('web');
});
