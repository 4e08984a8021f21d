import { DAY, DELAYS } from '../../core/limits.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import type { Wording } from '../../language/wording.ts';
import { bold, type Card, code, dotted, line, quote, short, small, verbatim } from './card.ts';
import { button, origin, ROOM, speakerOf, taskName } from './parts.ts';
import { actionBlocks } from './permission.ts';

export function cutOffCard(post: Post, { task, action }: ViewOf<'cut-off'>, t: Wording): Card {
  return {
    blocks: [line('⚠️ ', bold(t.cards.cutOff(task.number))), ...actionBlocks(action), line(t.cards.cutOffAdvice)],
    footer: origin(post, task),
    buttons: [button('reply', ['reply', post.id], t)],
  };
}

export function cloneKeptCard(post: Post, { task, detail }: ViewOf<'clone-kept'>, t: Wording): Card {
  return {
    blocks: [
      line('⚠️ ', bold(t.cards.cloneKept(task.number))),
      verbatim(detail, { room: ROOM.paragraph, fileName: 'output.txt' }),
    ],
    footer: origin(post, task),
  };
}

export function workKeptCard(post: Post, { task, kept }: ViewOf<'work-kept'>, t: Wording): Card {
  const { branches, folder, names, count, files } = kept;
  const words = t.cards.kept;
  return {
    blocks: [
      line('💾 ', bold(words.title(task.number))),
      branches.length > 0 && line(words.branches),
      ...branches.map((branch) => line(code(branch))),
      count > 0 && line(words.files),
      ...names.map((name) => line(code(name, 100))),
      count > names.length && small(words.more(count - names.length)),
      folder && small(`${words.folder(DELAYS.expiry / DAY)} `, code(folder)),
    ],
    footer: origin(post, task),
    buttons: [files.length > 0 && button('files', ['files', post.id], t)],
  };
}

export function modelTroubleCard(post: Post, { cause, retryAt, isOver }: ViewOf<'model-trouble'>, t: Wording): Card {
  if (isOver) return { blocks: [small(`▶️ ${t.cards.troubleOver}`)] };
  return {
    blocks: [line(`⏸️ ${t.cards.modelTrouble[cause]}`)],
    footer: [`${t.cards.nextTry} `, { time: retryAt }],
    buttons: [button('retry', ['retry-model', post.id], t)],
  };
}

export function leadCard(post: Post, { text, failure, remembered }: ViewOf<'lead'>, t: Wording): Card {
  const speaker = t.cards.speaker(t.cards.lead);
  return {
    blocks: [
      text === undefined
        ? line(`⚠️ ${t.cards.leadFailed}`)
        : text && quote(text, { speaker, room: ROOM.page, fileName: 'lead.md' }),
      failure && line(short(failure, 300)),
      ...remembered.map((note) => small(`📌 ${t.cards.remembered(note)}`)),
    ],
    footer: origin(post, undefined),
    buttons: [button('reply', ['reply', post.id], t)],
  };
}

export function scriptCard(post: Post, { text, files }: ViewOf<'script'>): Card {
  return {
    blocks: [quote(text, { speaker: '📣', room: ROOM.page, fileName: 'notice.txt' })],
    footer: origin(post, undefined),
    files,
  };
}

export function welcomeCard(t: Wording): Card {
  const words = t.cards.welcome;
  const tips = (['run', 'create', 'plan'] as const).map((name) => line(code(`/team ${name}`), ` ${words[name]}`));
  return { blocks: [line(`👋 ${words.title}`), ...tips] };
}

const UNFINISHED_SHOWN = 10;

export function closedCard(post: Post, view: ViewOf<'closed'>, t: Wording): Card {
  const { doneCount, usd, lastWords, inWait, branches, repository, unmerged = [], unfinished = [] } = view;
  const words = t.cards.closed;
  return {
    blocks: [
      line('🏁 ', ...dotted(bold(words.title(post.team?.name ?? '')), words.totals(doneCount, usd))),
      inWait.length > 0 && line(`⚠️ ${t.cards.stillRunning(inWait)}`),
      ...(view.leftOn ?? []).map(({ task, number, machine }) =>
        line(`⚠️ ${words.leftOn(number, machine)} `, code(`worker/work/${task}`)),
      ),
      repository && line(`${words.repository} `, code(repository)),
      branches.length > 0 && line(words.branches),
      ...branches.map((branch) => {
        const title = unmerged.find((result) => result.branch === branch)?.title;
        return line(...dotted(code(branch), title && short(title, 40)));
      }),
      unfinished.length > 0 && line(words.unfinished),
      ...unfinished.slice(0, UNFINISHED_SHOWN).map((task) => line(taskName(task))),
      unfinished.length > UNFINISHED_SHOWN && line(t.inbox.more(unfinished.length - UNFINISHED_SHOWN)),
      ...lastWords.map(({ member, summary }) => quote(summary, { speaker: speakerOf(member, t), room: ROOM.glance })),
    ],
  };
}
