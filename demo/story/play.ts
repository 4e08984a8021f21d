// The user's part of the story.
import { setTimeout as delay } from 'node:timers/promises';
import type { MessageView } from '../../test/rig/discord/index.ts';
import type { Demo } from '../demo.ts';
import { CHECK } from './shop.ts';

/** A first run of Claude Code on a slow laptop takes far longer than a test would wait. */
const PATIENCE = { timeoutMs: 120_000 };

interface Staging {
  /** Told what the user is about to do, and waited for. */
  onAction?: (action: string) => unknown;
  /** Told of an answer that only the user sees. */
  onAnswer?: (message: MessageView) => void;
  /** How long the user takes over each action, so that an audience can follow. */
  beatMs?: number;
}

export function createTeam(demo: Demo, staging: Staging = {}) {
  const options = { name: 'web', members: demo.lines.members, project: 'shop', check: CHECK };
  return actor(demo, staging).command('create', options);
}

/** Three tasks side by side, one question, a mistake that the review catches, and one merge. The rest is in the inbox. */
export async function playStory(demo: Demo, staging: Staging = {}) {
  const { cart, shipping, readme } = demo.lines;
  const { t } = demo;
  const { command, tap, card } = actor(demo, staging);
  const saying = (words: string) => card(({ content }) => content.includes(words));

  await createTeam(demo, staging);
  for (const { task } of [cart, shipping, readme]) await command('assign', { task });
  await tap(await saying(shipping.question), shipping.options[0]);
  await saying(t.outcomes.wrapUp(3));
  await tap(await saying(t.outcomes.taskDone(1)), t.cards.buttons.merge);
  await saying(t.outcomes.merged('main', demo.lines.user));
  const { message } = await command('inbox', {});
  if (message) staging.onAnswer?.(message);
}

function actor({ world: { discord }, user, t }: Demo, { onAction, beatMs = 0 }: Staging) {
  const { approve } = t.cards.buttons;
  const approved = new Set<string>();
  const asksApproval = ({ id, buttons }: MessageView) => buttons.includes(approve) && !approved.has(id);

  async function announce(action: string) {
    await delay(beatMs);
    await onAction?.(action);
  }

  async function command(name: string, options: Record<string, string>) {
    const typed = Object.entries(options).map(([option, value]) => `${option}: ${value}`);
    await announce(`/team ${name} ${typed.join('  ')}`);
    return user.command(name, options);
  }

  async function tap(message: MessageView, label: string) {
    await announce(`taps [${label}]`);
    await user.tap(message, label);
  }

  /** Waits for a card. Where there is no sandbox, commands and checks ask first, and are approved on the way. */
  async function card(isWanted: (message: MessageView) => boolean): Promise<MessageView> {
    const wait = { ...PATIENCE, channel: discord.channelId };
    const found = await discord.message((message) => isWanted(message) || asksApproval(message), wait);
    if (isWanted(found)) return found;
    approved.add(found.id);
    await tap(found, approve);
    return card(isWanted);
  }

  return { command, tap, card };
}
