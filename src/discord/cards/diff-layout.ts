// Lays a file's hunks out for a phone. Discord would wrap a long line by itself, but without its sign or its colour.
import type { DiffLine } from '../../core/ports.ts';
import type { Wording } from '../../language/wording.ts';
import { reveal } from '../outbound/escape.ts';

const COLUMNS = 38;
const ROWS = 28;
/** The unchanged lines after a change may run over by this many rows, sooner than get a page to themselves. */
const SPARE_ROWS = 4;
const CONTINUES = '↪';
/** Indentation leaves at least this much of a row. */
const DEEPEST_INDENT = 12;
const PLAIN = /^[ -~]*$/;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{10000}-\u{10ffff}]/u;

/** Page `wanted`, counted from 1, or the last one. The others are only counted. */
export function pageOf(hunks: DiffLine[][], wanted: number, t: Wording): { text: string; page: number; pages: number } {
  let shown: string[] = [];
  let [pages, used] = [0, ROWS];
  const add = (row: string): void => {
    used++;
    if (pages <= wanted) shown.push(row);
  };
  for (const hunk of hunks) {
    let needsHeader = true;
    for (const { sign, number, text } of compacted(hunk)) {
      const rows = sign === '\\' ? [`\\ ${t.diff.noNewline}`] : wrap(text).map((row) => sign + row);
      for (const [index, row] of rows.entries()) {
        // A line moves to the next page whole, unless it is a long one.
        const needs = index === 0 ? Math.min(rows.length, SPARE_ROWS) + Number(needsHeader) : 1;
        if (used + needs > ROWS + (sign === ' ' && !needsHeader ? SPARE_ROWS : 0)) {
          [pages, used, needsHeader] = [pages + 1, 0, true];
          if (pages <= wanted) shown = [];
        }
        if (needsHeader) add(`@@ ${t.diff.atLine(number)} @@`);
        needsHeader = false;
        add(row);
      }
    }
  }
  return { text: shown.join('\n'), page: Math.min(wanted, pages), pages };
}

/** Takes out the indentation that the lines share, and halves the rest. If white space is all that changed, it is drawn. */
function compacted(hunk: DiffLine[]): DiffLine[] {
  const inkOf = (wanted: string): string =>
    hunk.map(({ sign, text }) => (sign === wanted ? text.replace(/[ \t]+/g, '') : '')).join('');
  if (inkOf('-') === inkOf('+')) {
    const drawn = (text: string): string => text.replaceAll(' ', '·').replaceAll('\t', '→');
    return hunk.map((line) => (line.sign === ' ' ? line : { ...line, text: drawn(line.text) }));
  }
  const lines = hunk.map((line) => ({ ...line, text: line.text.replaceAll('\t', '  ') }));
  const indents = [...new Set(lines.map(({ text }) => text.search(/[^ ]/)))].filter((indent) => indent >= 0);
  const shared = Math.min(...indents);
  const step = indents.every((indent) => (indent - shared) % 4 === 0) ? 2 : 1;
  const narrowed = (spaces: string): string => ' '.repeat(Math.max(0, spaces.length - shared) / step);
  return lines.map((line) => ({ ...line, text: line.text.replace(/^ +/, narrowed) }));
}

/** Breaks after a space or punctuation where there is one. The first column is left for the sign. */
function wrap(line: string): string[] {
  // Backticks in a run would end the block, and these look the same.
  const text = line.replaceAll('\t', '  ').replace(/`{2,}/g, (run) => 'ˋ'.repeat(run.length));
  const continued = ' '.repeat(Math.min(Math.max(text.search(/[^ ]/), 0), DEEPEST_INDENT)) + CONTINUES;
  const rows: string[] = [];
  let start = 0;
  do {
    const lead = start === 0 ? '' : continued;
    const fitting = fit(text.slice(start, start + COLUMNS), COLUMNS - 1 - lead.length);
    const isRest = start + fitting.length === text.length;
    const row = (!isRest && /^ *\S.{8,}[ ,;(/，。；、]/su.exec(fitting)?.[0]) || fitting;
    rows.push(lead + row);
    start += row.length;
  } while (start < text.length);
  return rows;
}

/** As much of the start of `text` as takes up `columns`. An invisible character will be spelt out. */
function fit(text: string, columns: number): string {
  if (PLAIN.test(text)) return text.slice(0, columns);
  let [fitting, used] = ['', 0];
  for (const character of text) {
    used += Math.max(reveal(character).length, WIDE.test(character) ? 2 : 1);
    if (used > columns) break;
    fitting += character;
  }
  return fitting;
}
