import { expect, test } from 'vitest';
import { talkSituation } from '../../../src/agents/lead/prompts/situations.ts';
import { desiredJobs } from '../../../src/core/subjects.ts';
import { only, TestTeam } from '../../core/test-team.ts';

const DESK = { root: '/folders', workspace: '/folders/workspace', inbox: '/folders/inbox', tmp: '/folders/tmp' };
const LONG = 'words '.repeat(900);

/** Lives through some more work and conversation, and gives what the lead is then told. */
async function contextAfter(web: TestTeam, rounds: number): Promise<string> {
  let context = '';
  for (let round = 0; round < rounds; round++) {
    const number = await web.begin({ text: LONG });
    await web.report(number, 'done', LONG);
    await web.pass(number);
    await web.submit({ type: 'say', ...web.command, text: LONG, files: [] });
    const job = only(desiredJobs(web.state).filter((owing) => owing.kind === 'talk'));
    context = talkSituation(job, web.state, DESK, web.bot.clock.now());
    await web.submit({ type: 'lead-replied', talk: job.talk.id, text: LONG, notes: [], proposals: [] });
    await web.showPosts();
  }
  return context;
}

test("what the lead is told does not grow with the team's age", async () => {
  const web = await TestTeam.open({ check: 'make' });
  const young = await contextAfter(web, 35);
  const old = await contextAfter(web, 40);

  expect(old).toContain('#75 [done, ada, check passed, not merged yet]');
  expect(old).toHaveLength(young.length);
});
