import { expect, test } from 'vitest';
import { talkSituation } from '../../src/lead/prompts/situations.ts';
import { owed } from '../../src/team/owed.ts';
import { Office, only } from '../team/office.ts';

const DESK = { root: '/desk', workspace: '/desk/workspace', inbox: '/desk/inbox', tmp: '/desk/tmp' };
const LONG = 'words '.repeat(900);

/** Lives through some more work and conversation, and gives what the lead is then told. */
async function contextAfter(office: Office, rounds: number): Promise<string> {
  let context = '';
  for (let round = 0; round < rounds; round++) {
    const number = await office.begin({ text: LONG });
    await office.report(number, 'done', LONG);
    await office.pass(number);
    await office.submit({ type: 'say', ...office.command, text: LONG, files: [] });
    const job = only(owed(office.state).filter((owing) => owing.kind === 'talk'));
    context = talkSituation(job, office.state, DESK, office.bot.clock.now());
    await office.submit({ type: 'lead-replied', talk: job.talk.id, text: LONG, notes: [], proposals: [] });
    await office.showPosts();
  }
  return context;
}

test("what the lead is told does not grow with the team's age", async () => {
  const office = await Office.open();
  const young = await contextAfter(office, 25);
  const old = await contextAfter(office, 50);

  expect(old).toContain('#75 [done, ada, check passed, not merged yet]');
  expect(old).toHaveLength(young.length);
});
