import { crc32 } from 'node:zlib';
import { belongsToTests } from './file-kinds.ts';
import { anyOf } from './patterns.ts';
import { syntaxOf, type TestSyntax } from './test-syntax.ts';

/** Text is kept as checksums, so that a large change does not stay in memory. */
export interface Test {
  name: number;
  lines: number[];
  /** A line for each point of strength: an exact assertion is here twice, a vague one once. */
  assertions: number[];
  /** One of `SKIPPED`. */
  skipped: number;
}

export interface TestFile {
  tests: Test[];
  /** What is outside any test: helpers, or all of a plain script. */
  rest: Test;
  /** The names of tests that stand in comments. */
  commentedOut: Set<number>;
}

export const SKIPPED = { never: 0, sometimes: 1, always: 2 };

const NOTHING: Test = { name: 0, lines: [], assertions: [], skipped: SKIPPED.never };

interface Line {
  indent: number;
  /** Without comments. */
  text: string;
  /** Also with every string emptied. */
  code: string;
}

/** Bounds the work that a pattern can do on generated code. */
const LONGEST_LINE = 300;

const ASSERTS_A_CONSTANT = anyOf(
  /^assert!?[ (]*(?:[Tt]rue|1|not False)\)?(?:[,;]|$)/,
  /\b(?:assert_?[tT]rue|ok|True)\((?:t, )?(?:[Tt]rue|1)[,)]/,
  /\bexpect\((?:true|false|null|\d+)\)/,
);
const COMPARES_WITH_ITSELF = anyOf(
  /\bexpect\((?<actual>[\w.]+)\)\.(?:to\w+|to eq)\(\k<actual>\)/,
  /(?:[eE]quals?|_eq!|\.is)[( ](?:t, )?(?<first>[\w.]+), \k<first>(?:[,)]|$)/,
  /^assert[ (!]+(?<left>[\w.]+) ===? \k<left>(?:[,)]|$)/,
);
const OR_TRUE = /\bor True\b|\|\| (?:true|1|:)(?:[,);]|$)/;
const ALWAYS_TRUE = anyOf(ASSERTS_A_CONSTANT, COMPARES_WITH_ITSELF, OR_TRUE);
const VAGUE = anyOf(
  /\.(?:toBeDefined|toBeTruthy|not\.toBeNull|not\.toBeUndefined|NotNil)\(/,
  /\bassert(?:Is)?Not(?:None|Null)\(/,
  / is not None$/,
);

const ANNOTATION = /^(?:@(?!test )|#\[)/;
const CLOSES_BLOCK = /^(?:[{})\]]|end\b)/;
const TITLE = /(["'`])(?:\\.|(?!\1).)*\1/;
const AFTER_HEADING = /(?:=>|\{|\):) ?(.*)/;
const COMMENT_MARKS = /^[ \t]*[/#*]+/gm;

const SUCCEEDS = /return(?: None| 0| Ok\(\(\)\)| done\(\))?|exit 0|(?:process|sys)\.exit\(0?\)/;
/** Such a statement by itself, or with a condition on its line. */
const LEAVES = new RegExp(`(?:^|[ {])(?:${SUCCEEDS.source});?(?: ?\\}| (?:if|unless) .*)?$`);
const NEVER_RUNS = /^if ?\(?(?:false|False|0)\b/;

/** Finds a file's tests by their first lines and their indentation, which holds across languages and frameworks. */
export function readTests(path: string, source: string): TestFile {
  const syntax = syntaxOf(path);
  if (!syntax) return { tests: [], rest: NOTHING, commentedOut: new Set() };

  const { lines, comments } = splitLines(source, syntax);
  const tests: Test[] = [];
  const rest: Line[] = [];
  // A skip outside a test holds for the lines after it, as long as they are indented this much.
  let skips: { indent: number; level: number }[] = [];
  for (let start = 0; start < lines.length;) {
    const head = endOfAnnotations(lines, start, syntax);
    const line = lines[head] as Line;
    const opening = lines.slice(start, head + 1);
    skips = skips.filter(({ indent }) => line.indent >= indent);
    const inherited = skips.at(-1)?.level ?? SKIPPED.never;
    const isTest = syntax.test.test(line.code) && opening.some(({ code }) => syntax.annotation?.test(code) ?? true);
    const end = isTest ? endOfBlock(lines, head) : head + 1;
    if (isTest) {
      const body = lines.slice(head + 1, end);
      const skipped = Math.max(inherited, skipLevel([...opening, ...body], syntax), earlyExit(body));
      const name = nameOf(line, body[0], syntax);
      tests.push(summarize([withoutName(line), ...body], syntax, name, skipped));
    } else {
      rest.push(line);
      const level = skipLevel(opening, syntax);
      const opensBlock = (lines[end]?.indent ?? 0) > line.indent && !line.code.startsWith('pytestmark');
      if (level > inherited) skips.push({ indent: line.indent + Number(opensBlock), level });
    }
    start = end;
  }

  // Beside inline tests, the rest is the product.
  const helpers = belongsToTests(path) ? rest : [];
  const hidden = comments.flatMap((line) => (syntax.test.test(line.code) ? [nameOf(line, undefined, syntax)] : []));
  return {
    tests,
    rest: summarize(helpers, syntax, 0, tests.length === 0 ? earlyExit(helpers) : SKIPPED.never),
    commentedOut: new Set(hidden),
  };
}

function splitLines(source: string, syntax: TestSyntax): { lines: Line[]; comments: Line[] } {
  const pattern = new RegExp(syntax.commentOrString, 'g');
  const toLines = (text: string): Line[] =>
    text.split('\n').flatMap((line) => {
      const text = line.trim().slice(0, LONGEST_LINE);
      return text ? [{ indent: line.search(/\S/), text, code: text.replace(pattern, '""') }] : [];
    });
  const comments: string[] = [];
  const bare = source.replace(pattern, (match, comment: string | undefined) => {
    // To Go, this comment is code.
    if (comment?.startsWith('//go:build')) return comment.slice(2);
    if (comment || match.startsWith('"""')) comments.push(match.replace(COMMENT_MARKS, ''));
    if (comment) return '';
    // A string of many lines becomes one, so that its content is not taken for code.
    return match.includes('\n') ? `"${crc32(match)}"` : match;
  });
  return { lines: toLines(bare), comments: toLines(comments.join('\n')) };
}

/** The line that any decorators or attributes at `start` stand on. */
function endOfAnnotations(lines: Line[], start: number, syntax: TestSyntax): number {
  let index = start;
  const isAnnotation = ({ code }: Line): boolean => ANNOTATION.test(code) && !syntax.test.test(code);
  while (index < lines.length && isAnnotation(lines[index] as Line)) index = endOfBlock(lines, index);
  return Math.min(index, lines.length - 1);
}

function endOfBlock(lines: Line[], head: number): number {
  const { indent } = lines[head] as Line;
  const isInside = (line?: Line): boolean =>
    line !== undefined && (line.indent > indent || (line.indent === indent && CLOSES_BLOCK.test(line.code)));
  let end = head + 1;
  while (isInside(lines[end])) end++;
  return end;
}

function nameOf(line: Line, next: Line | undefined, syntax: TestSyntax): number {
  const declared = syntax.test.exec(line.code)?.slice(1).find(Boolean);
  const title = (TITLE.exec(line.text) ?? TITLE.exec(next?.text ?? ''))?.[0];
  return checksum(declared && declared !== '""' ? declared : (title ?? line.text));
}

/** What a one-line test does. The first line of a longer one says nothing about that. */
function withoutName(line: Line): Line {
  const body = (text: string): string => AFTER_HEADING.exec(text)?.[1] ?? '';
  return { indent: line.indent, text: body(line.text.replace(TITLE, '')), code: body(line.code) };
}

function skipLevel(lines: Line[], { skip, skipIf }: TestSyntax): number {
  if (lines.some(({ code }) => skip.test(code))) return SKIPPED.always;
  return lines.some(({ code }) => skipIf.test(code)) ? SKIPPED.sometimes : SKIPPED.never;
}

/** Only a body's own statements count: a callback or a loop in it has its reasons to return. */
function earlyExit(body: Line[]): number {
  const indent = body[0]?.indent;
  const last = body.findLastIndex((line) => line.indent === indent && /\w/.test(line.code));
  const leaves = body.slice(0, last + 1).some(({ code, indent: own }, index) => {
    if (own !== indent) return false;
    if (NEVER_RUNS.test(code)) return true;
    const isGuard = /^(?:if|unless)\b/.test(code) && /^(?:return|exit)\b/.test(body[index + 1]?.code ?? '');
    return index < last && LEAVES.test(isGuard ? (body[index + 1] as Line).code : code);
  });
  return leaves ? SKIPPED.sometimes : SKIPPED.never;
}

function summarize(lines: Line[], syntax: TestSyntax, name: number, skipped: number): Test {
  const assertion = new RegExp(syntax.assertion, 'g');
  const strength = ({ code }: Line): number =>
    ALWAYS_TRUE.test(code) ? 0 : (code.match(assertion)?.length ?? 0) * (VAGUE.test(code) ? 1 : 2);
  return {
    name,
    lines: lines.filter(({ text }) => /\w/.test(text) && text !== 'end').map(({ text }) => checksum(text)),
    assertions: lines.flatMap((line) => Array<number>(strength(line)).fill(checksum(line.text))),
    skipped,
  };
}

/** The same for text that a formatter has been over. */
function checksum(text: string): number {
  return crc32(text.replace(/[\s;'"`]/g, '')) | 0;
}
