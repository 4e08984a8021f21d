import { refuse } from './errors.ts';
import { LIMITS, type LimitName } from './limits.ts';
import type { StoredFile, TimeRange, Variable } from './values.ts';

const SAFE_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ -]*$/u;
const INVISIBLE = /\p{Cf}/gu;

/** Folds full-width forms and stray or invisible spaces, as a phone's keyboard produces them. */
export function tidy(typed: string): string {
  return typed.normalize('NFKC').replace(INVISIBLE, '').replace(/\s+/g, ' ').trim();
}

/** Names with the same slug are the same name. The slug of a valid name is safe in a path and in a git branch. */
export function slug(name: string): string {
  return tidy(name).replace(/^@/, '').toLowerCase().replaceAll(' ', '-');
}

export function named<T extends { name: string }>(candidates: readonly T[], typed: string): T | undefined {
  const wanted = slug(typed);
  return candidates.find(({ name }) => slug(name) === wanted);
}

export function readName(typed: string): string {
  const name = tidy(typed).replace(/^@/, '');
  if (!SAFE_NAME.test(name)) refuse({ code: 'unsafe-name', name: typed });
  within('nameLength', name.length);
  return name;
}

export function readText(typed: string, limit: LimitName = 'textLength'): string {
  const text = typed.trim();
  if (!text) refuse({ code: 'empty-text' });
  within(limit, text.length);
  return text;
}

/** Splits at commas and semicolons of either width, leaving the items themselves as typed. */
export function readList(typed: string): string[] {
  return typed
    .split(/[,;，；、､\n]/)
    .map((item) => item.trim().replace(/^["'“”‘’](.*)["'“”‘’]$/, '$1'))
    .filter(Boolean);
}

/** Reads `3`, `#3`, or a label such as `#3 Fix the login` that the user picked and then edited. */
export function readTaskNumber(typed: string): number {
  const digits = /^(?:# ?(\d{1,9})(?: .*)?|(\d{1,9}))$/.exec(tidy(typed));
  return Number(digits?.[1] ?? digits?.[2]) || refuse({ code: 'unknown-task', typed });
}

/** Discord sometimes submits a suggestion's label, `#3 Fix the login · working`, in place of its number. */
export function withoutTaskLabels(typed: string): string {
  return typed.replace(/(#\d+) [^·]*· [^\d#,;，；、]*/g, '$1 ');
}

export function readTaskNumbers(typed: string): number[] {
  const items = readList(withoutTaskLabels(typed)).flatMap((item) =>
    tidy(item)
      .replaceAll('# ', '#')
      .split(/ |(?=#)/),
  );
  return [...new Set(items.map(readTaskNumber))];
}

export function within(limit: LimitName, amount: number): void {
  if (amount > LIMITS[limit]) refuse({ code: 'over-limit', limit });
}

/** One line of at most `length` characters. */
export function headline(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  // A character is at most two code units, so this is enough to tell whether there are too many.
  const characters = [...line.slice(0, 2 * length + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

/** An alias such as `sonnet`, a model id, or a provider's resource name. Empty means the default. */
export function readModel(typed: string | undefined): string | undefined {
  const model = tidy(typed ?? '');
  if (model && !/^\w[\w.:/@[\]-]{0,199}$/.test(model)) refuse({ code: 'bad-model', model });
  // Aliases and Anthropic's ids are lower case; a resource name has to stay as it is.
  return (/[:/]/.test(model) ? model : model.toLowerCase()) || undefined;
}

/** A file with no words is a message too. */
export function readWords(text: string, files: StoredFile[]): string {
  within('attachments', files.length);
  return files.length > 0 && !text.trim() ? '' : readText(text);
}

/** Reads `5432, 6379`. A port may be written as `localhost:5432`. */
export function readPorts(typed: string): number[] {
  const items = readList(
    tidy(typed)
      .replace(/[.。]$/, '')
      .replaceAll(' ', ','),
  );
  const ports = items.map((item) => {
    const port = Number(/^(?:(?:localhost|127\.0\.0\.1)?:)?(\d{1,5})$/i.exec(item)?.[1]);
    return port >= 1 && port <= 65_535 ? port : refuse({ code: 'bad-port', typed: item });
  });
  return [...new Set(ports)];
}

/** Reads `23:00-08:00`, `11pm to 8am` or `23点到8点`. Unset if it is no range of two different times. */
export function readTimeRange(typed: string): TimeRange | undefined {
  const ends = tidy(typed)
    .split(/\p{Pd}+|[~−到至]|to/iu)
    .map(readTimeOfDay);
  const [from, to] = ends;
  return ends.length === 2 && from !== undefined && to !== undefined && from !== to ? { from, to } : undefined;
}

function readTimeOfDay(typed: string): number | undefined {
  const [, hours, minutes = '0', half] =
    /^(\d\d?)(?:[:.点h]?([0-5]\d)|[点h])? ?(?:([ap])m)?$/i.exec(typed.trim()) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const time = hour * 60 + Number(minutes);
  return Number(hours) <= (half ? 12 : 24) && time <= 24 * 60 ? time % (24 * 60) : undefined;
}

/** Before an upper-case name, any of these ends a value. Before another name it takes a comma and a space, or the like. */
const NEXT_VARIABLE =
  /(?:[\s,;]+(?:export\s+)?[A-Z_][A-Z\d_]*|(?:[,;]\s|[，；、])\s*[A-Za-z_]\w*)\s*(?:[=＝,;，；、\s]|$)|[\s,;，；、]*$/;
/** One item of `NAME, NAME=value, NAME="a, b"`. */
const VARIABLE = new RegExp(
  String.raw`[\s,;，；、]*(?:export\s+)?([A-Za-z_]\w*)(?:\s*[=＝]\s*?(?:\s*["“”](.*?)["“”]|\s*['‘’](.*?)['‘’]|(.*?))(?=${NEXT_VARIABLE.source})|(?=[\s,;，；、]|$))[\s,;，；、]*`,
  'guy',
);

export function readVariables(typed: string): Variable[] {
  const items = [...typed.matchAll(VARIABLE)];
  const rest = typed.slice(items.reduce((length, [item]) => length + item.length, 0)).trim();
  // Only the start, since what follows may be a secret.
  if (rest) refuse({ code: 'bad-variable', typed: rest.split(/[=＝]/)[0] ?? '' });
  const variables = items.map(([, name = '', double, single, plain]) => ({
    name,
    value: double ?? single ?? plain?.trim().replace(/(?<=^| )[—–](?=\w)/g, '--'),
  }));
  return [...new Map(variables.map((variable) => [variable.name, variable])).values()];
}

/** A quoted part of a command, in straight quotes or in a phone's curly ones, or else what lies between such parts. */
const COMMAND_PART = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|[“”„＂](.*?)[“”＂]|[‘’＇](.*?)[‘’＇]|([^"'“”„＂‘’＇\\]+)/gs;

/** Undoes what a phone's keyboard does to a shell command. Whatever stands in straight quotes was meant as it is. */
export function readCommand(typed: string): string {
  return readText(typed).replace(COMMAND_PART, (part, double?: string, single?: string, bare?: string) => {
    if (double !== undefined) return `"${double.replace(/[‘’]/g, "'")}"`;
    if (single !== undefined) return `'${single.replace(/[“”]/g, '"')}'`;
    return (
      bare
        ?.replace(INVISIBLE, '')
        .replace(/[\p{Zs}\uff01-\uff5e…]/gu, (wide) => wide.normalize('NFKC'))
        .replace(/(?<= )[—–]/g, '--') ?? part
    );
  });
}
