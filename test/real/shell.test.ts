import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ModelRequest } from '../rig/model/index.ts';
import { writeFiles } from '../rig/project.ts';
import { bash, needsSandbox, test, text, tool } from '../rig/setup.ts';
import { done, read, stage } from '../scenarios/stage.ts';

const readSavedOutput = ({ lastResult }: ModelRequest) =>
  tool('Read', { file_path: /whole output is in (\S+)]/.exec(lastResult)?.[1], offset: 20_000, limit: 1 });

needsSandbox('the shell keeps its state, and a command that misbehaves costs only itself', async ({ world }) => {
  // An owner's limit on MCP calls must not cut a command short.
  writeFiles(world.paths.home, { '.claude.json': '{"env":{"MCP_TOOL_TIMEOUT":"1000"}}' });
  const team = await stage(world);
  await team.assign('Use the shell', [
    bash('mkdir docs; cd docs; export COLOUR=red; echo noted > /tmp/note'),
    read('/tmp/note'),
    bash('seq 40000'),
    readSavedOutput,
    bash('echo began; sleep 600', { timeout: 1200 }),
    bash('cat; read line; echo "no input"'),
    bash('exit 3'),
    bash('kill -9 $$'),
    bash('echo "$COLOUR in $(basename $PWD)"'),
    done,
  ]);
  await team.outcome(1);

  const [, note, long, middle, hung, input, exited, killed, state] = team.resultsOf('Use the shell');
  expect(note).toBe('1\tnoted');
  expect(long).toMatch(/^1\n2\n[\s\S]*\n40000\n\[The whole output/);
  expect(long).not.toContain('\n20000\n');
  expect(middle).toMatch(/^20000\t20000\n/);
  expect(hung).toMatch(/^began\n[\s\S]*\[Stopped at its time limit]$/);
  expect([input, exited, state]).toEqual(['no input', '[Exit code 3]', 'red in docs']);
  expect(killed).toContain('[Exit code 137]');
  expect(world.discord.notifications()).toHaveLength(1);
});

/** The pictures and documents in a request's tool results. */
function mediaIn({ body }: ModelRequest) {
  return body.messages
    .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
    .flatMap(({ content = [] }) => (typeof content === 'string' ? [] : content))
    .flatMap((block) => ('source' in block ? [{ ...(block.source as object), type: block.type }] : []));
}

test('a member and the lead see a PDF and a picture, whatever their names', async ({ world }) => {
  const pdf = Buffer.concat([Buffer.from('%PDF-1.7\n'), randomBytes(1_000_000)]);
  const picture = readFileSync(join(import.meta.dirname, '../../docs/images/preview-en.png'));
  const team = await stage(world, { files: { 'shot.jpg': picture, 'error.png': 'Not found' } });
  const look = ({ firstPrompt }: ModelRequest) =>
    [/Attached:\n(\S+)/.exec(firstPrompt)?.[1] ?? '', 'shot.jpg', 'error.png'].map(read);
  const file = { name: 'spec.pdf', data: pdf };
  world.model.lead('<goal>', [look, text('')]);
  await team.assign('Follow the spec', [look, done], { file });
  await team.me.command('plan', { goal: 'Plan from the spec', file });

  for (const reader of ['member', 'lead']) {
    const request = await world.model.request(({ role, turn }) => role === reader && turn === 1);
    expect(request.lastResult).toContain('1\tNot found');
    expect(mediaIn(request)).toHaveLength(2);
    expect(mediaIn(request)).toEqual(
      expect.arrayContaining([
        { type: 'document', media_type: 'application/pdf', data: pdf.toString('base64') },
        { type: 'image', media_type: expect.stringMatching(/^image\//), data: expect.any(String) },
      ]),
    );
  }
});
