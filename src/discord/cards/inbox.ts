import { ComponentType } from 'discord.js';
import { spendOfAll } from '../../core/budget/record.ts';
import { inboxOf } from '../../core/inbox/entries.ts';
import type { Entry } from '../../core/inbox/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import type { State } from '../../core/state.ts';
import { openTasks, takesMember } from '../../core/tasks/queries.ts';
import { isQueued } from '../../core/tasks/queue.ts';
import type { Wording } from '../../language/wording.ts';
import { MENU_SIZE } from '../outbound/compose.ts';
import type { Card, Line, Maybe } from './card.ts';
import { bold, dotted, line, present, small } from './card.ts';
import { withPlace, writeCustomId } from './custom-id.ts';
import { entryLabel, entrySpans, publicEntrySpans } from './entry.ts';
import type { Button } from './parts.ts';
import { button, STATE_ICONS, taskName } from './parts.ts';

const FEW = 5;

/** What stands in a button for the id of a record, where the button is about none. */
const NO_RECORD = 'all';

export function inboxButton(t: Wording, { post = NO_RECORD, page = 0 } = {}): Button {
  return button('inbox', ['inbox', post, page], t);
}

/** One page of all that waits, then what is running and what has been spent. */
export function inboxCard(state: State, wantedPage: number, now: number, t: Wording): Card {
  const entries = inboxOf(state);
  const pages = Math.max(1, Math.ceil(entries.length / MENU_SIZE));
  const page = Math.min(wantedPage, pages - 1);
  const start = page * MENU_SIZE;
  const shown = entries
    .slice(start, start + MENU_SIZE)
    .map((entry, index) => ({ entry, number: `${start + index + 1}. ` }));
  const { todayUsd, weekUsd } = spendOfAll(state.bot.main.spendByDay, now);
  const [first] = shown;
  return {
    blocks: [
      line('📥 ', bold(first ? t.inbox.title(entries.length) : t.inbox.empty)),
      ...shown.map(({ entry, number }) => line(number, ...entrySpans(entry, t))),
      pages > 1 && small(t.replies.settings.page(page + 1, pages)),
      ...runningLines(state, t),
    ],
    footer: [t.inbox.spend(todayUsd, weekUsd)],
    menu: first && {
      type: ComponentType.StringSelect,
      custom_id: writeCustomId(['inbox-item', NO_RECORD, start]),
      placeholder: t.inbox.pick,
      options: shown.map(({ entry, number }) => ({ value: entry.id, label: number + entryLabel(entry, t) })),
    },
    buttons: [
      first && button('begin', ['inbox-item', first.entry.id, start], t),
      page > 0 && button('previous', ['inbox', NO_RECORD, page - 1], t),
      page < pages - 1 && button('next', ['inbox', NO_RECORD, page + 1], t),
    ],
  };
}

/** The card of the entry at `place`, with its own buttons and those that move through the list. */
export function inboxItemCard(card: Card, entries: Entry[], place: number, t: Wording): Card {
  const next = entries[place + 1];
  const around = (own: Card['buttons'] = []): Card['buttons'] => [
    ...present(own).map((each) => ({ ...each, custom_id: withPlace(each.custom_id, place) })),
    next && button('skip', ['inbox-item', next.id, place + 1], t),
    inboxButton(t, { page: Math.floor(place / MENU_SIZE) }),
  ];
  return {
    ...card,
    blocks: [small(`📥 ${t.inbox.place(place + 1, entries.length)}`), ...card.blocks],
    buttons: around(card.buttons),
    buttonsIfPartial: card.buttonsIfPartial && around(card.buttonsIfPartial),
  };
}

export function pausedCard(state: State, { id, name }: Entry['team'], t: Wording): Card {
  return {
    blocks: [line('⏸️ ', ...dotted(bold(t.inbox.paused(name)), t.inbox.openTasks(openTasks(state, id).length)))],
    buttons: [button('resume', ['resume', id], t)],
  };
}

export function summaryCard(post: Post, view: ViewOf<'summary'>, t: Wording): Card {
  const { cause, covers, entries, news, isReplaced } = view;
  const words = t.inbox;
  const buttons = [inboxButton(t, { post: post.id })];
  if (covers.length + news.length === 0)
    return { blocks: [small(`📥 ${isReplaced ? words.replaced : words.dealtWith}`)], buttons };
  const listed = (entry: Entry): Line => line(...publicEntrySpans(entry, post, t));
  const headline = covers.length > 0 ? words.title(covers.length) : words.news(news.length);
  const room = MENU_SIZE - entries.length;
  return {
    blocks: [
      line(`${cause === 'morning' ? '🌅' : '⏰'} ${words.causes[cause]} `, bold(headline)),
      ...entries.map(listed),
      covers.length > entries.length && small(words.more(covers.length - entries.length)),
      covers.length > 0 && news.length > 0 && small(words.alsoCame),
      ...news.slice(0, room).map(listed),
      news.length > room && small(words.more(news.length - room)),
    ],
    buttons,
  };
}

/** Names, on the card that notified, the outcomes that came too soon after it to notify themselves. */
export function followerLines(post: Post, t: Wording): Maybe<Line>[] {
  const { followers = [] } = post;
  const shown = followers.slice(0, FEW);
  return [
    shown.length > 0 && small(t.inbox.justAfter),
    ...shown.map((entry) => small(...publicEntrySpans(entry, post, t))),
    followers.length > shown.length && small(t.inbox.more(followers.length - shown.length)),
  ];
}

function runningLines({ tasks, teams }: State, t: Wording): Maybe<Line>[] {
  const all = Object.values(tasks);
  const running = all.filter((task) => takesMember(task) && task.state.kind !== 'asking' && !teams[task.team]?.paused);
  const queued = all.filter(isQueued).length;
  const rest = dotted(
    running.length > FEW && t.inbox.more(running.length - FEW),
    queued > 0 && t.cards.board.queued(queued),
  );
  return [
    small(running.length > 0 ? t.inbox.running : t.inbox.nothingRunning),
    ...running
      .slice(0, FEW)
      .map((task) => small(`${STATE_ICONS[task.state.kind]} ${teams[task.team]?.name} `, taskName(task, 36))),
    rest.length > 0 && small(...rest),
  ];
}
