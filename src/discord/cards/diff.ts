import { ComponentType } from 'discord.js';
import type { Outcome } from '../../core/outcomes/record.ts';
import type { Diff, DiffContent, DiffFile, Patch } from '../../core/ports.ts';
import type { Wording } from '../../language/wording.ts';
import { type Block, bold, type Card, code, dotted, line, type Maybe, short, small, verbatim } from './card.ts';
import { writeCustomId } from './custom-id.ts';
import { pageOf } from './diff-layout.ts';
import { fileOptions, GROUP_ICONS } from './diff-menu.ts';
import { button, labelledButton, taskName } from './parts.ts';

/** `page` counts from 1. At `START`, a folded file is shown as its line, and any other from its first page. */
export interface DiffPlace {
  isLatest: number;
  file: number;
  page: number;
}

export const START = 0;
const LAST_PAGE = 9_999_999;

/** The part of a card that differs from place to place. */
interface Page {
  blocks: Maybe<Block>[];
  position: string[];
  previous?: Maybe<[file: number, page: number]>;
  next?: Maybe<[file: number, page: number]>;
  isOneFile?: boolean;
}

const FOLDED_LINES = 10;
const PATH_LENGTH = 160;
const FOLDED_PATH_LENGTH = 120;
const EXECUTABLE = '100755';
const LINK = '120000';

export async function diffCard(outcome: Outcome, diff: Diff, place: DiffPlace, t: Wording): Promise<Card> {
  const { id, kind, title, reports, work } = outcome;
  const { isLatest } = place;
  const { files } = diff;
  const index = Math.min(place.file, files.length - 1);
  const { blocks, position, previous, next, isOneFile } = await pageAt(diff, index, place.page, t);
  const number = kind === 'task' && reports[0]?.number;
  return {
    blocks: [line(number ? taskName({ number, title }) : short(title, 50)), ...blocks],
    footer: dotted(isLatest === 1 && t.diff.sinceLast, ...position),
    menu:
      files.length > 1 || (files.length === 1 && !isOneFile)
        ? {
            type: ComponentType.StringSelect,
            custom_id: writeCustomId(['diff-menu', id, isLatest]),
            placeholder: t.diff.pickFile,
            options: fileOptions(files, index),
          }
        : undefined,
    buttons: [
      previous && button('previous', ['diff-page', id, isLatest, ...previous], t),
      next && button('next', ['diff-page', id, isLatest, ...next], t),
      button('reply', isOneFile ? ['diff-reply', id, isLatest, index] : ['reply', id], t),
      work?.previous &&
        labelledButton(isLatest ? t.diff.wholeChange : t.diff.sinceLast, ['diff-page', id, 1 - isLatest, 0, START]),
    ],
  };
}

export function patchCard({ data, isCut }: Patch, t: Wording): Card {
  return { blocks: [isCut && line(t.diff.patchCut)], files: [{ name: 'changes.diff', data }] };
}

async function pageAt(diff: Diff, index: number, page: number, t: Wording): Promise<Page> {
  const file = diff.files[index];
  if (!file) return { blocks: [line(t.diff.nothingNew)], position: [] };
  if (isFolded(file) && page === START) return foldedPage(diff.files, index, t);
  return filePage(diff.files, index, await diff.read(index), Math.max(page, 1), t);
}

function filePage(files: DiffFile[], index: number, content: DiffContent, wanted: number, t: Wording): Page {
  const file = files[index] as DiffFile;
  const { text, page, pages } = pageOf(content.kind === 'text' ? content.hunks : [], wanted, t);
  return {
    blocks: [
      line(`${GROUP_ICONS[file.group]} `, code(file.path, PATH_LENGTH)),
      file.renamedFrom && small(t.diff.renamedFrom, code(file.renamedFrom, PATH_LENGTH)),
      small(...dotted(...factsOf(file, t), summaryOf(file, content, t))),
      file.flags.length > 0 && small(...dotted(...file.flags.map((kind) => t.diff.flags[kind]))),
      text && verbatim(text, { room: { characters: Infinity, lines: Infinity }, syntax: 'diff' }),
    ],
    position: [t.diff.file(index + 1, files.length), pages > 1 ? t.diff.page(page, pages) : ''],
    previous: page > 1 ? [index, page - 1] : endOf(files, index - 1),
    next: page < pages ? [index, page + 1] : index + 1 < files.length && [index + 1, START],
    isOneFile: true,
  };
}

/** Folded files come last, so the rest are all folded too. */
function foldedPage(files: DiffFile[], index: number, t: Wording): Page {
  const first = index - ((index - files.findIndex(isFolded)) % FOLDED_LINES);
  const shown = files.slice(first, first + FOLDED_LINES);
  const end = first + shown.length;
  return {
    blocks: [
      line(bold(t.diff.folded)),
      ...shown.map((file) =>
        line(`${GROUP_ICONS[file.group]} `, ...dotted(code(file.path, FOLDED_PATH_LENGTH), factsOf(file, t)[0])),
      ),
      small(t.diff.unfold),
    ],
    position: [shown.length > 1 ? t.diff.files(first + 1, end, files.length) : t.diff.file(end, files.length)],
    previous: endOf(files, first - 1),
    next: end < files.length && [end, START],
  };
}

/** Where **Previous** leads from the file after this one. */
function endOf(files: DiffFile[], index: number): Page['previous'] {
  const file = files[index];
  return file && [index, isFolded(file) ? START : LAST_PAGE];
}

function isFolded({ group }: DiffFile): boolean {
  return group === 'lock' || group === 'generated';
}

function factsOf({ before, after }: DiffFile, { diff: words }: Wording): Maybe<string>[] {
  const [was, is] = [before?.mode, after?.mode];
  return [
    !before ? words.added : !after && words.deleted,
    is === EXECUTABLE && was !== EXECUTABLE && words.executable,
    was === EXECUTABLE && is && is !== EXECUTABLE && words.notExecutable,
    (is ?? was) === LINK ? words.link : was === LINK && words.notLink,
  ];
}

function summaryOf({ before, after }: DiffFile, content: DiffContent, { diff: words }: Wording): string {
  switch (content.kind) {
    case 'same':
      return words.sameContent;
    case 'submodule':
      return words.submodule([before, after].flatMap((version) => version?.id.slice(0, 7) ?? []));
    case 'binary':
    case 'large':
      return words[content.kind](content.bytes);
    case 'text': {
      const count = (wanted: string): number =>
        content.hunks.reduce((sum, hunk) => sum + hunk.filter(({ sign }) => sign === wanted).length, 0);
      return content.hunks.length > 0 ? `+${count('+')} −${count('-')}` : words.empty;
    }
  }
}
