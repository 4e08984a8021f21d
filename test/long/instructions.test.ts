import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { query } from '@anthropic-ai/claude-agent-sdk/core';
import { expect } from 'vitest';
import type { ModelRequest } from '../rig/model/index.ts';
import type { Files } from '../rig/project.ts';
import { bash, needsSandbox, type Step, type World, write } from '../rig/setup.ts';
import { done, read, stage } from '../scenarios/stage.ts';

/** Each file says its own mark, such as `MARK_root`. Gives the marks that were new in each request. */
function marksIn(requests: ModelRequest[]) {
  const told = requests.map(({ system, text }) => new Set(`${system}\n${text}`.match(/(?<=MARK_)\w+/g)));
  return told.map((marks, index) => [...marks.difference(told[index - 1] ?? new Set())].sort());
}

/** The requests of a Claude Code that loads the project's instructions by itself. */
async function bareRequests({ model, env }: World, cwd: string, steps: Step[]) {
  model.lead('On your own', steps);
  const tools = ['Read', 'Write', 'Bash', 'Skill'];
  await Array.fromAsync(query({ prompt: 'On your own', options: { cwd, env, tools, allowedTools: tools } }));
  return model.requests.filter(({ firstPrompt }) => firstPrompt.includes('On your own'));
}

const marked = (...names: string[]) => Object.fromEntries(names.map((name) => [`${name}.md`, `MARK_${name}`]));
const withFields = (fields: string, body: string) => `---\n${fields}\n---\n${body}`;

const CLAUDE: Files = {
  'CLAUDE.md': [
    withFields(
      'note: MARK_fields',
      'MARK_root @one.md, **@bold.md** @two\\ words.md @part.md#top me@mail.md @CLAUDE.md',
    ),
    '<!-- MARK_comment @hidden.md -->',
    '`@span.md`',
    '```\n@fence.md\n```',
    '- @item.md.',
  ].join('\n\n'),
  ...marked('bold', 'part', 'mail', 'hidden', 'span', 'fence', 'item'),
  'two words.md': 'MARK_words',
  'one.md': 'MARK_1 @deep/2.md',
  ...Object.fromEntries([2, 3, 4, 5].map((n) => [`deep/${n}.md`, `MARK_${n} @${n + 1}.md`])),
  '.claude/CLAUDE.md': 'MARK_dot',
  'CLAUDE.local.md': 'MARK_local',
  'AGENTS.md': 'MARK_agents',
  '.claude/rules/all/plain.md': 'MARK_rule',
  '.claude/rules/any.md': withFields('paths: ["**"]', 'MARK_any'),
  '.claude/rules/braces.md': withFields('paths:\n  - "src/**/*.{ts,tsx}"', 'MARK_braces'),
  '.claude/rules/bare.md': withFields('paths: *.yml, lib/**', 'MARK_bare'),
  '.claude/rules/never.md': withFields('paths: ui/*.ts', 'MARK_never'),
  '.claude/skills/ship/SKILL.md': withFields('description: Use when: MARK_ship\nwhen_to_use: MARK_when', 'MARK_body'),
  '.claude/skills/manual/SKILL.md': withFields('description: MARK_manual\ndisable-model-invocation: true', 'Go.'),
  '.claude/skills/deploy/SKILL.md': withFields('description: MARK_deploy\npaths: .ci/**', 'Go.'),
  '.claude/commands/git/tidy.md': '# MARK_command\nMARK_body',
  'shared/skill/SKILL.md': withFields('description: MARK_linked_skill', 'Go.'),
  'shared/rules/rule.md': 'MARK_linked_rule',
  'src/CLAUDE.md': 'MARK_src @style.md',
  'src/style.md': 'MARK_style',
  'src/.claude/rules/ui.md': withFields('paths: ui/*.ts', 'MARK_ui'),
  'src/.claude/commands/nested.md': 'MARK_nested_command',
  'src/ui/AGENTS.md': 'MARK_ui_agents',
  'docs/CLAUDE.md': 'MARK_docs',
};

const AGENTS: Files = {
  'AGENTS.md': 'MARK_agents @one.md',
  ...marked('one'),
  '.claude/rules/plain.md': 'MARK_rule',
  'src/AGENTS.md': 'MARK_src',
  'docs/AGENTS.md': 'MARK_docs_agents',
  'docs/CLAUDE.md': 'MARK_docs',
};

needsSandbox.for(Object.entries({ CLAUDE, AGENTS }))(
  'with %s.md, a member is told what Claude Code would tell it, at the same moments',
  async ([, files], { world }) => {
    const team = await stage(world, { files: { ...files, 'src/ui/a.ts': 'a', 'docs/a.txt': 'a' } });
    const { path, commit } = team.project;
    mkdirSync(join(path, '.claude/skills'), { recursive: true });
    symlinkSync('../../shared/skill', join(path, '.claude/skills/linked'));
    symlinkSync('../../shared/rules', join(path, '.claude/rules/linked'));
    commit({});
    const steps = [bash('ls docs'), read('src/ui/a.ts'), write('.ci/new.yml', 'a'), bash('head -n 1 docs/a.txt')];

    await team.assign('Look around', [...steps, done]);
    await team.outcome(1);
    const expected = marksIn(await bareRequests(world, path, steps));
    expect(expected.flat()).toContain('docs');
    expect(marksIn(team.requestsOf('Look around'))).toEqual(expected);
  },
);

needsSandbox("the lead gets them when it plans, and a skill's commands and hooks are only text", async ({ world }) => {
  const skill = '.claude/skills/ship/SKILL.md';
  const hooks = 'hooks: { PreToolUse: [{ hooks: [{ type: command, command: touch ran }] }] }';
  const files = {
    [skill]: withFields(`description: MARK_ship\n${hooks}`, '!`touch ran`'),
    'src/CLAUDE.md': 'MARK_src',
  };
  const team = await stage(world, { files: { ...files, 'src/a.ts': 'a' } });

  await team.assign('Ship', [read(skill), bash('ls'), done]);
  await team.outcome(1);
  expect(team.resultsOf('Ship')).toEqual([expect.stringContaining('!`touch ran`'), 'src']);

  world.model.lead('Grow', [read('src/a.ts')]);
  await team.me.command('plan', { goal: 'Grow' });
  const planning = await world.model.request(({ role, turn }) => role === 'lead' && turn === 1);
  expect(marksIn([planning])).toEqual([['ship', 'src']]);
});
