import { runInNewContext } from 'node:vm';
import { lexer, type Token, walkTokens } from 'marked';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';

/** An instruction file, understood as Claude Code understands it. */
export interface Markdown {
  /** Without the front matter, and without comments that stand on their own lines. */
  body: string;
  imports: string[];
  /** What a list of skills says of it. Unset if only a person may call on it. */
  summary?: string;
  /** Set if it is only for certain files, whose paths start at the folder that holds `.claude`. */
  covers?(path: string): boolean;
}

const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*$/ms;
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s\\#])+)/g;
const SUMMARY_LENGTH = 1536;
const PARSE_MS = 1000;

const words = z.string().optional().catch(undefined);
const frontMatter = z.object({
  paths: z.union([z.array(z.string()), z.string().transform((list) => [list])]).catch([]),
  description: words,
  when_to_use: words,
  'disable-model-invocation': z.stringbool().catch(false),
});

/** A file that cannot be parsed is given as it is. */
export function parseMarkdown(source: string): Markdown {
  return inTime(() => parseStrictly(source)) ?? { body: source, imports: [] };
}

function parseStrictly(source: string): Markdown {
  const text = source.replaceAll('\r\n', '\n');
  const head = text.startsWith('---') ? FRONT_MATTER.exec(text) : null;
  const fields = fieldsOf(head?.[1] ?? '');
  const tokens = lexer(text.slice(head?.[0].length), { gfm: false });
  const body = tokens
    .map(({ type, raw }) => (type === 'html' && /^\s*<!--/.test(raw) ? raw.replace(/<!--.*?-->\n*/gs, '') : raw))
    .join('')
    .trim();
  const summary = [fields.description ?? /[^#\s].*/.exec(body)?.[0], fields.when_to_use].filter(Boolean).join(' - ');
  return {
    body,
    imports: importsIn(tokens),
    summary: fields['disable-model-invocation'] ? undefined : summary.replace(/\s+/g, ' ').slice(0, SUMMARY_LENGTH),
    covers: matcherOf(fields.paths),
  };
}

/** People write `paths: *.ts` and `description: Use when: …`, which are not YAML until they are quoted. */
function fieldsOf(yaml: string): z.infer<typeof frontMatter> {
  const quoted = yaml.replace(/^([\w-]+: +| *- +)([^\s"'|>].*)$/gm, (_, key, value) => key + JSON.stringify(value));
  const read = (text: string): z.infer<typeof frontMatter> | undefined =>
    attempt(() => frontMatter.parse(parse(text, { schema: 'failsafe', logLevel: 'error' })));
  return read(yaml) ?? read(quoted) ?? frontMatter.parse({});
}

/** An `@path` in code is no import, and the punctuation after one is not part of it. */
function importsIn(tokens: Token[]): string[] {
  const paths: string[] = [];
  walkTokens(tokens, (token) => {
    if (token.type !== 'text' || token.tokens) return;
    for (const [, path = ''] of token.raw.matchAll(IMPORT))
      paths.push(path.replaceAll('\\ ', ' ').replace(/[.,;:!?)。，；：、）]+$/, ''));
  });
  return paths;
}

/** As in `.gitignore`, a pattern with no slash matches at any depth, and a folder stands for all that is in it. */
function matcherOf(lists: string[]): Markdown['covers'] {
  const patterns = lists
    .flatMap((list) => list.split(/,(?![^{]*})/))
    .map((pattern) => pattern.trim().replace(/\/(\*\*)?$/, ''))
    .filter(Boolean);
  if (patterns.every((pattern) => pattern === '**')) return undefined;
  const globsOf = (pattern: string): string[] => {
    const glob = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
    return [glob, `${glob}/**`];
  };
  const { only = [], except = [] } = Object.groupBy(patterns, (pattern) => (pattern[0] === '!' ? 'except' : 'only'));
  const ignore = except.flatMap((pattern) => globsOf(pattern.slice(1)));
  const isMatch = picomatch(only.flatMap(globsOf), { dot: true, nocase: true, ignore });
  return (path) => inTime(() => isMatch(path)) ?? false;
}

/** A member can write these files, and text that makes a pattern backtrack would hold up the whole bot. */
function inTime<T>(work: () => T): T | undefined {
  return attempt(() => runInNewContext('work()', { work }, { timeout: PARSE_MS }));
}
