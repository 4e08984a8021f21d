import { messageLink } from 'discord.js';
import { inboxOf } from '../../core/inbox/entries.ts';
import { loadsOf } from '../../core/machines/queries.ts';
import type { LastHeard } from '../../core/machines/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import type { State } from '../../core/state.ts';
import { openTasks } from '../../core/tasks/queries.ts';
import type { Task } from '../../core/tasks/record.ts';
import { boardOf } from '../../core/teams/board.ts';
import type { Team } from '../../core/teams/record.ts';
import { taskNumbers } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { boardCard, totalsOf } from './board.ts';
import { bold, type Card, dotted, type Line, line, type Maybe, type Span, small } from './card.ts';
import { entrySpans } from './entry.ts';
import { inboxButton } from './inbox.ts';
import { STATE_ICONS, taskName } from './parts.ts';

/** So many teams fit one message with their boards. Beyond that each gets a line. */
const BOARDS_SHOWN = 3;
const MACHINES_SHOWN = 8;
const ENTRIES_SHOWN = 6;

/** What waits for the user in these teams, then each one's board, with the tasks that no member is working on. */
export function statusCard(
  state: State,
  teams: Team[],
  { now, lastHeard }: { now: number; lastHeard: LastHeard },
  t: Wording,
): Card {
  const entries = inboxOf(state).filter((entry) => teams.some(({ id }) => id === entry.team.id));
  const waiting = [
    entries.length > 0 && line(bold(t.inbox.title(entries.length))),
    ...entries
      .slice(0, ENTRIES_SHOWN)
      .map((entry) =>
        line(...dotted(entrySpans(entry, t), entry.kind !== 'paused' && linkTo(state.posts[entry.id], t))),
      ),
    entries.length > ENTRIES_SHOWN && small(t.inbox.more(entries.length - ENTRIES_SHOWN)),
  ];
  const boards = teams.flatMap((team) =>
    teams.length > BOARDS_SHOWN ? teamLine(team, boardOf(state, team, now), t) : boardBlocks(state, team, now, t),
  );
  return {
    blocks: [...waiting, ...machineLines(state, lastHeard, t), ...boards],
    buttons: [entries.length > 0 && inboxButton(t)],
  };
}

function machineLines(state: State, lastHeard: LastHeard, t: Wording): Card['blocks'] {
  const loads = loadsOf(state, lastHeard);
  const words = t.cards.machines;
  return [
    ...loads
      .slice(0, MACHINES_SHOWN)
      .map(({ name, running, slots, status, heardAt }) =>
        small(
          `${status === 'up' ? '🖥️' : '⚠️'} `,
          ...dotted(
            name,
            heardAt === undefined && words.own,
            status === 'up' ? words.load(running, slots) : words[status],
            heardAt !== undefined && [`${words.heard} `, { time: heardAt }],
          ),
        ),
      ),
    loads.length > MACHINES_SHOWN && small(words.more(loads.length - MACHINES_SHOWN)),
  ];
}

function boardBlocks(state: State, team: Team, now: number, t: Wording): Card['blocks'] {
  const view = boardOf(state, team, now);
  const others = openTasks(state, team.id).filter(({ id }) => !view.members.some(({ task }) => task?.id === id));
  const { blocks, footer = [] } = boardCard(
    team.name,
    view,
    t,
    others.map((task) => taskLine(task, t)),
  );
  return [...blocks, small(...footer)];
}

function teamLine({ name }: Team, board: ViewOf<'board'>, t: Wording): Line {
  const working = board.members.flatMap(({ task }) => task?.number ?? []);
  const icon = board.state === 'open' ? '👥' : '⏸️';
  return line(
    `${icon} `,
    ...dotted(bold(name), working.length > 0 && `🔧 ${taskNumbers(working)}`, totalsOf(board, t)),
  );
}

function linkTo(post: Post | undefined, t: Wording): Maybe<Span> {
  if (!post?.message) return undefined;
  const { message, guildId, channelId } = post;
  return {
    url: messageLink(message.channelId, message.id, message.channelId === channelId ? guildId : '@me'),
    label: t.cards.open,
  };
}

function taskLine(task: Task, t: Wording): Line {
  return line(
    `${STATE_ICONS[task.state.kind]} `,
    ...dotted(taskName(task, 40), t.cards.taskStates[task.state.kind], task.member, task.machine ?? task.tiedTo),
  );
}
