import { expect, test } from 'vitest';
import { owed } from '../../src/team/owed.ts';
import { resolveTeam } from '../../src/team/queries.ts';
import { Office, OWNER, only, refusal, VENUE } from './office.ts';

/** Runs a task with `branch` checked out, and turns the office to the implicit team. */
async function runOn(office: Office, branch: string) {
  const project = { name: 'blog', path: '/projects/blog', branch };
  await office.submit({ type: 'run', by: OWNER, venue: VENUE, project, text: 'Fix it', files: [] });
  office.teamId = only(Object.values(office.state.teams).filter((team) => team.implicit)).id;
}

const basesOfClones = ({ state }: Office) =>
  owed(state).flatMap((job) => (job.kind === 'prepare' ? job.team.base : []));

test('each run starts from the branch that is checked out, even while another is under way', async () => {
  const office = await Office.open();
  await runOn(office, 'main');
  await runOn(office, 'develop');
  expect(basesOfClones(office)).toEqual(['main', 'develop']);

  await office.submit({ type: 'configure', ...office.command, settings: { base: 'release' } });
  expect(basesOfClones(office)).toEqual(['release', 'release']);
});

test('a run that is reopened is still offered to the branch that it started from', async () => {
  const office = await Office.open();
  await runOn(office, 'feature');
  await office.submit({ type: 'cancel', by: OWNER, task: office.task(1).id });
  await runOn(office, 'main');
  await office.submit({ type: 'cancel', by: OWNER, task: office.task(2).id });
  expect(office.team.base).toBe('main');

  await office.write(1, 'Carry on');
  await office.tell(1, { type: 'prepared', branch: 'team/run-blog/1', conflicts: [] });
  await office.tell(1, { type: 'delivered', messages: office.task(1).inbox.map(({ id }) => id) });
  await office.finish(1);
  expect(only(office.posts('outcome')).view.outcome.work?.base).toBe('feature');
});

test("beside a created team, a run leaves doubt only about its own task's number, until that is done", async () => {
  const office = await Office.open();
  const teamHere = async (task?: number) => resolveTeam(office.state, undefined, VENUE.channelId, task).name;
  await runOn(office, 'main');
  expect([await teamHere(), await teamHere(2)]).toEqual(['web', 'web']);
  await expect(teamHere(1)).rejects.toMatchObject(refusal({ code: 'ambiguous-team', known: ['web', 'run-blog'] }));

  await office.tell(1, { type: 'prepared', branch: 'team/run-blog/1', conflicts: [] });
  await office.finish(1);
  expect(await teamHere(1)).toBe('web');
});
