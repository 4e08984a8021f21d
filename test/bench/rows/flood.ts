// Far more reports than real members could make. All but the members is the real bot, under Discord's real limits.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startWorld, type World } from '../../rig/world.ts';
import { atLeast, atMost, type Row } from '../figure.ts';
import { MEMBERS, postedAt, startCommand } from '../product.ts';
import { using } from '../sampling.ts';
import { buildWith } from '../synthetic-build.ts';

const TEAMS = 20;
const ROSTER = MEMBERS.slice(0, 5);
const DURATION_MS = 60_000;
/** For the opening posts of every task, which Discord takes at five in five seconds for each channel. */
const WARM_UP_MS = 20_000;

export const flood: Row = () =>
  using(startWithSyntheticMembers(), async (world) => {
    const teams = Array.from({ length: TEAMS }, (_, index) => `team-${index}`);
    for (const team of teams) await setToWork(world, team);
    await delay(WARM_UP_MS);

    const [reportsBefore, startedAt] = [countReports(world, teams), performance.now()];
    const decisions = teams.map((team, index) =>
      delay((index * DURATION_MS) / TEAMS).then(() => timeDecision(world, team)),
    );
    const [waits] = await Promise.all([Promise.all(decisions), delay(DURATION_MS)]);
    const perSecond = (countReports(world, teams) - reportsBefore) / ((performance.now() - startedAt) / 1000);
    const slowest = Math.max(...waits);
    return [
      // Members keep to a schedule of 1,000 a second, so counting a minute's worth can fall just short of that.
      { measure: '20 teams, 100 members: reports stored a second', unit: '', value: perSecond, target: atLeast(990) },
      { measure: '· Responses with status 429', unit: '', value: world.discord.rateLimited(), target: atMost(0) },
      { measure: '· Slowest of 20 decisions to be posted', unit: 'ms', value: slowest, target: atMost(1000) },
    ];
  });

async function startWithSyntheticMembers() {
  const member = readFileSync(join(import.meta.dirname, '../synthetic-member.mjs'), 'utf8');
  const dist = await buildWith('src/agents/member/run.ts', member);
  return startWorld({
    command: startCommand(dist),
    env: { TEAMLEAD_MAX_RUNNING: String(TEAMS * ROSTER.length) },
    discord: { rateLimit: { writes: 5, perMs: 5000 } },
  });
}

async function setToWork({ discord }: World, team: string) {
  const channel = discord.addChannel(team);
  await discord.owner.command('create', { name: team, members: ROSTER.join() }, { channel });
  for (const member of ROSTER) await discord.owner.command('assign', { task: 'Keep reporting', member, team });
}

async function timeDecision(world: World, team: string) {
  const { owner } = world.discord;
  const command = `deploy ${team} now`;
  const posted = postedAt(world, command);
  const saidAt = performance.now();
  await owner.command('say', { text: command, member: ROSTER[0], team });
  const took = (await posted) - saidAt;
  await owner.tap(
    await world.discord.message(({ text, buttons }) => text.includes(command) && buttons.includes('Deny')),
    'Deny',
  );
  return took;
}

function countReports({ memberLog }: World, teams: string[]) {
  const logs = teams.flatMap((team) => ROSTER.map((member) => memberLog(team, member)));
  return logs.join('').split('report (progress)').length - 1;
}
