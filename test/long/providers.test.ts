// Claude Code as its users run it: with a login or a cloud, and without the variable that keeps it quiet in the rig.
import { readdirSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { converse, setUpClaude } from '../agents/claude/converse.ts';
import { writeFiles } from '../rig/project.ts';
import { serve } from '../rig/serve.ts';
import { apiError, bash, test, tool } from '../rig/setup.ts';
import { ask, done, held, stage } from '../scenarios/stage.ts';

/** Variables for a Claude Code that calls whatever it likes, through a proxy that lets nothing out. */
async function asUsersRunIt(refuseAfterMs = 0) {
  const hosts = new Set<string | undefined>();
  const proxy = await serve(async ({ url }) => {
    hosts.add(url.host);
    return Response.error();
  });
  proxy.server.on('connect', ({ url }, socket) => {
    hosts.add(url);
    socket.on('error', () => {});
    setTimeout(() => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'), refuseAfterMs);
  });
  onTestFinished(proxy.close);
  const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NO_PROXY: '127.0.0.1' };
  return { hosts, env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: undefined } };
}

test('a task, a question, a summary and a talk make no call but their own', async ({ setUp }) => {
  const { hosts, env } = await asUsersRunIt();
  const world = await setUp({ env });
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  world.model.lead('Which colour', [tool('mcp__lead__answer', { text: 'Blue.' })]);
  await team.assign('Paint the fence by the gate', [bash('echo b > a.txt'), ask('Which colour?'), done]);
  await team.outcome(1);
  world.model.lead('How did it go', [tool('mcp__lead__answer', { text: 'Very well.' })]);
  await team.me.command('say', { text: 'How did it go?' });
  await world.discord.message('Very well.');
  await world.processesGone();

  expect(world.model.requests.map(({ role }) => role).join(' ')).toBe('member member lead member lead lead');
  expect([...hosts]).toEqual(['api.anthropic.com:443']);
});

test('a response is counted though its reading, which a login sends over the network, is slow', async () => {
  const { env } = await asUsersRunIt(400);
  const claudeAiOauth = { scopes: ['user:inference', 'user:profile'], subscriptionType: 'max' };
  const { model, conversation, home } = await setUpClaude(() => ({ ...env, ANTHROPIC_API_KEY: undefined }));
  writeFiles(home, {
    '.claude/.credentials.json': JSON.stringify({ claudeAiOauth: { ...claudeAiOauth, accessToken: model.apiKey } }),
  });
  const run = () => new Promise<never>(() => {});
  const servers = { work: [{ name: 'hang', description: 'Never answers.', input: {}, run }] };
  model.lead('Hello', [tool('mcp__work__hang')]);

  const events = await converse({ ...conversation, servers }, 'responded');
  expect(events.filter(({ type }) => type.startsWith('spen'))).toEqual([{ type: 'spent', usd: expect.any(Number) }]);
});

test('a lead that thinks for half a minute still answers', async ({ world }) => {
  const team = await stage(world);
  const reply = held(tool('mcp__lead__answer', { text: 'On reflection, yes.' }));
  world.model.lead('Is it wise', [reply.step]);
  await team.me.command('say', { text: 'Is it wise?' });
  await world.model.request('Is it wise');
  await world.advance(30_000);
  reply.open();
  await world.discord.message('On reflection, yes.');
});

test.for([
  apiError(400, { message: 'You have reached your specified API usage limits' }),
  apiError(403, { message: 'Request not allowed' }),
  {
    ...apiError(429),
    error: {
      type: 'rate_limit_error',
      message: 'Over the cap',
      details: { error_code: 'enforced_spend_limit_reached' },
    },
  },
])("a $status that hits every conversation is one decision, in the provider's words", async (failure, { world }) => {
  const team = await stage(world);
  world.model.failAll(failure);
  for (const task of ['Sweep', 'Dust']) await team.assign(task, [done]);
  await team.card('Retry', failure.error.message);
  await world.processesGone();
  expect(world.discord.notifications()).toHaveLength(1);

  world.model.failAll();
  await team.tap('Retry');
  await world.discord.message('All done: 2 tasks');
});

test("Bedrock gets the owner's model names and credential commands, which run at home", async () => {
  const calls: string[] = [];
  const bedrock = await serve(async ({ url, headers }) => {
    calls.push(`${url.pathname} ${headers.authorization}`);
    return Response.json({ message: 'Not today' }, { status: 400 });
  });
  onTestFinished(bedrock.close);
  const Credentials = { AccessKeyId: 'EXPORTED', SecretAccessKey: 'made-up', SessionToken: 'made-up' };
  const settings = {
    modelOverrides: { 'claude-opus-4-6': 'my-profile' },
    awsAuthRefresh: 'true & touch refreshed',
    awsCredentialExport: `touch exported; echo '${JSON.stringify({ Credentials })}'`,
    env: { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'us-east-1', ANTHROPIC_BEDROCK_BASE_URL: bedrock.url },
  };
  const { env } = await asUsersRunIt();
  const { conversation, home } = await setUpClaude(() => ({ ...env, AWS_EC2_METADATA_DISABLED: 'true' }), {
    '.claude/settings.json': JSON.stringify(settings),
  });

  await converse({ ...conversation, model: 'claude-opus-4-6' }, 'refused');
  expect(calls).toContainEqual(expect.stringMatching(/my-profile.*EXPORTED/));
  expect(readdirSync(home)).toEqual(expect.arrayContaining(['refreshed', 'exported']));
  expect(readdirSync(conversation.cwd)).toEqual([]);
});
