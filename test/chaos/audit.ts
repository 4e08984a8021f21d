// Judges a run from outside: by Discord, the model's requests, the project and the machine, never by the bot's store.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../src/system/errors.ts';
import type { Project } from '../rig/project.ts';
import type { Machine } from '../rig/workers/machine.ts';
import type { World } from '../rig/world.ts';
import { COLOURS, jobOf, NOTE, SUMMARY } from './model.ts';
import { type Accepted, buttonToTap, outcomesIn, taskIn, tasksIn } from './user.ts';

export interface Scene {
  world: World;
  machines: Machine[];
  project: Project;
  counter: string;
  accepted: Accepted;
}

/** One line of the table. Each miss is named, so that it can be looked up in the logs. */
export interface Finding {
  subject: string;
  checked: number;
  lost: string[];
  repeated: string[];
}

export function audit(scene: Scene): Finding[] {
  return [threads, outcomes, posts, liveCards, notes, answers, taps, actions, merges].map((check) => check(scene));
}

/** What should not be there once the bot has nothing to do. */
export function orphans({ world, machines }: Scene): string[] {
  const { root, data } = world.paths;
  const links = readdirSync('/tmp').map((name) => join('/tmp', name));
  return [
    ...world.bot.processes().map(({ pid, command }) => `process ${pid} ${command.slice(0, 100)}`),
    ...readdirSync(join(data, 'work')).map((name) => `folder ${name}`),
    ...links.filter((link) => attempt(() => readlinkSync(link))?.startsWith(`${root}/`)).map((link) => `link ${link}`),
    ...machines.flatMap(orphansOn),
  ];
}

function orphansOn({ name, paths, worker, pid }: Machine): string[] {
  const strays = worker.processes().filter((each) => each.pid !== pid());
  const files = ['work', 'parcels'].flatMap(
    (folder) => attempt(() => readdirSync(join(paths.data, 'worker', folder))) ?? [],
  );
  return [
    ...strays.map((each) => `process ${each.pid} ${each.command.slice(0, 100)}`),
    ...files.map((file) => `folder ${file}`),
  ].map((orphan) => `${orphan} on ${name}`);
}

export function damage({ project }: Scene): string[] {
  const complaints = attempt(() => project.git('fsck', '--strict', '--no-dangling')) ?? 'git fsck failed';
  return [complaints, project.git('status', '--porcelain')].filter(Boolean);
}

/** Everything `expected` must be among `seen`, and nothing may be there twice. */
function onceEach(subject: string, expected: string[], seen: string[]): Finding {
  return {
    subject,
    checked: new Set([...expected, ...seen]).size,
    lost: [...new Set(expected)].filter((item) => !seen.includes(item)),
    repeated: seen.filter((item, index) => seen.indexOf(item) < index),
  };
}

const jobsIn = ({ discord }: World) => tasksIn(discord).map(({ job }) => job);

/** Each task's conversation, as the model last saw it. */
function conversations({ discord, model }: World) {
  const newest = new Map(model.requests.map((request) => [jobOf(request), request.text]));
  return tasksIn(discord).map(({ task, job }) => ({ task, job, text: newest.get(job) ?? '' }));
}

function threads({ world, accepted }: Scene): Finding {
  return onceEach('tasks with a thread', accepted.jobs, jobsIn(world));
}

function outcomes({ world }: Scene): Finding {
  const expected = conversations(world).map(
    ({ job, text }) => `${job} is finished after ${new Set(text.match(NOTE)).size} notes`,
  );
  return onceEach(
    'outcomes',
    expected,
    outcomesIn(world.discord).map((card) => SUMMARY.exec(card)?.[0] ?? card),
  );
}

/** A nonce tells a post from another with the same words. Replies only acknowledge a message, so one may be lost. */
function posts({ world: { discord } }: Scene): Finding {
  const attempts = discord.requests.flatMap(({ body }) => {
    const { nonce, message_reference } = (body ?? {}) as { nonce?: string; message_reference?: object };
    return nonce && !message_reference ? nonce : [];
  });
  return onceEach('posts', attempts, [
    ...discord.messages().flatMap(({ nonce }) => nonce ?? []),
    ...discord.deletedNonces(),
  ]);
}

/** The bot deletes an old card that Discord will not let it edit, once it has posted that card anew. One must be left. */
function liveCards({ world: { discord } }: Scene): Finding {
  const cards = discord.messages().flatMap(({ channelId, content }) => {
    const isLive = channelId === discord.channelId ? content.startsWith('👥') : /^\S+ \*\*#\d+ /.test(content);
    return isLive ? channelId : [];
  });
  return onceEach('board and task cards', [discord.channelId, ...discord.threads().map(({ id }) => id)], cards);
}

function notes({ world, accepted }: Scene): Finding {
  return onceEach(
    'messages to members',
    accepted.notes.map(({ text, task }) => `${text} in #${task}`),
    conversations(world).flatMap(({ task, text }) => (text.match(NOTE) ?? []).map((note) => `${note} in #${task}`)),
  );
}

function answers({ world }: Scene): Finding {
  const received = conversations(world).flatMap(({ job, text }) => (text.match(/<answer>/g) ?? []).map(() => job));
  return onceEach('answers to questions', jobsIn(world), received);
}

function taps({ world, accepted }: Scene): Finding {
  const cards = world.discord.messages();
  const effects = { Approve: 'Approved by', Retry: 'Retried by', Merge: 'Merged into main' };
  const shows = (card: string, label: string) => {
    const effect = COLOURS.some((colour) => colour === label) ? 'Answered by' : effects[label as keyof typeof effects];
    return cards.some(({ id, content }) => id === card && content.includes(effect));
  };
  const lost = [
    ...accepted.taps.filter(({ card, label }) => !shows(card, label)).map(({ card, label }) => `${label} on ${card}`),
    ...cards.filter(buttonToTap).map(({ content }) => `still open: ${content}`),
  ];
  return { subject: 'taps', checked: accepted.taps.length, lost, repeated: [] };
}

/** Each job's command runs once, on an approval. Any further approval needs an earlier one to have been cut off, or to have lapsed. */
function actions({ world, counter }: Scene): Finding {
  const finding = onceEach('approved commands', jobsIn(world), readFileSync(counter, 'utf8').match(/.+/g) ?? []);
  const cards = world.discord.messages().map(({ content }) => content);
  const told = conversations(world);
  for (const { task, job } of tasksIn(world.discord)) {
    const count = (mark: string) => cards.filter((card) => card.includes(mark) && taskIn(card) === task).length;
    const approvals = count('Approved by');
    if (approvals === 0) finding.lost.push(`the approval of ${job}`);
    const lapses = told.flatMap((each) => (each.task === task && each.text.match(/approval has lapsed/g)) || []).length;
    if (approvals > 1 + count('cut off') + lapses) finding.repeated.push(`the request to approve ${job}`);
  }
  return finding;
}

function merges({ world, project }: Scene): Finding {
  const added = project.git('log', '--full-history', '--diff-filter=A', '--name-only', '--format=', 'main');
  const files = jobsIn(world).map((job) => `${job}.txt`);
  const finding = onceEach('files in main', files, added.match(/job-.+/g) ?? []);
  const mergeCommits = project.git('log', '--merges', '--format=%s', 'main').match(/.+/g) ?? [];
  finding.repeated.push(...onceEach('merge commits', [], mergeCommits).repeated);
  const present = project.git('ls-tree', '--name-only', 'main').split('\n');
  return { ...finding, lost: onceEach('files at the tip', files, present).lost };
}
