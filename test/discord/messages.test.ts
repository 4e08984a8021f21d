import { type APIUser, ComponentType, PollLayoutType } from 'discord.js';
import { expect, test } from 'vitest';
import type { Team } from '../../src/core/teams/record.ts';
import { chooseTeam } from '../../src/discord/inbound/choose-team.ts';
import { type Content, embeddedText, writtenText } from '../../src/discord/inbound/message-text.ts';
import { WORDING } from '../../src/language/wording.ts';

const nameOf = (id: string) => ({ 2: 'ops', 3: 'general' })[id];
const message = (fields: Partial<Content>): Content => ({
  content: '',
  mentions: [{ id: '1', username: 'kim', global_name: 'Kim' } as APIUser],
  attachments: [],
  embeds: [],
  ...fields,
});

test.each([
  ['<@1> <@!1> <@&2> in <#3>, not <#4>', '@Kim @Kim @ops in #general, not #4'],
  ['<:ship:5> <a:party:6> </team status:7>', ':ship: :party: /team status'],
  ['by <t:86400:R>', 'by 1970-01-02T00:00:00.000Z'],
  ['`<@1>` ```\n<#3>\n``` <#3>', '`<@1>` ```\n<#3>\n``` #general'],
  ['a <b> c <t:99999999999999999>', 'a <b> c <t:99999999999999999>'],
])('%j reads as %j', (content, text) => {
  expect(writtenText(message({ content }), nameOf, WORDING.en)).toBe(text);
});

test('a poll is read with its votes', () => {
  const poll = {
    question: { text: 'Which?' },
    answers: ['Tabs', 'Spaces'].map((text, index) => ({ answer_id: index + 1, poll_media: { text } })),
    results: { is_finalized: true, answer_counts: [{ id: 2, count: 3, me_voted: false }] },
    expiry: '',
    allow_multiselect: false,
    layout_type: PollLayoutType.Default,
  };
  expect(writtenText(message({ poll }), nameOf, WORDING.en)).toBe('Poll: Which?\n- Tabs\n- Spaces (3)');
});

test("an app's embeds and nested components are read", () => {
  const embeds = [{ title: 'Build failed', fields: [{ name: 'Job', value: 'lint' }] }];
  const components: Content['components'] = [
    { type: ComponentType.Container, components: [{ type: ComponentType.TextDisplay, content: 'Ask <@&2>' }] },
  ];
  expect(embeddedText(message({ embeds, components }), nameOf)).toBe('Build failed\nJob: lint\nAsk @ops');
});

/** The least recently active first. */
const TEAMS = Object.entries({ web: 'ann,bob', 'web-api': 'bob', 前端: '小李', ops: 'cat', shop: 'solo' }).map(
  ([name, members]) => ({ name, implicit: name === 'shop', members: members.split(',').map((name) => ({ name })) }),
) as Team[];

test.each([
  ['how is it going?', 'ops'],
  ['ＷＥＢ，how is it going?', 'web'],
  ['Web API: and you?', 'web-api'],
  ['web, ask ops', 'web'],
  ["is ann's work done?", 'web'],
  ['ann should ask ops', 'ops'],
  ['bob?', 'web-api'],
  ['the website, as planned', 'ops'],
  ['问问前端进度', '前端'],
  ['让ann看看', 'web'],
  ['小李呢', '前端'],
  ['and shop?', 'shop'],
])('"%s" is for %s', (text, name) => {
  expect(chooseTeam(TEAMS, text, (team) => TEAMS.indexOf(team))?.name).toBe(name);
});
