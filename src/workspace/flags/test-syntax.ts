import { IN_TESTS, isProjectsOwn } from './file-kinds.ts';
import { anyOf, pathsLike } from './patterns.ts';

/** How tests are written in one language. The patterns for lines see them trimmed, with no comments, and strings as `""`. */
export interface TestSyntax {
  files: RegExp;
  /** Where a runner looks for such files, if not everywhere. */
  within?: RegExp;
  /** Matches a comment, as group 1, or a string. */
  commentOrString: RegExp;
  /** The first line of a test. Its first group is the name, unless a string gives that. */
  test: RegExp;
  /** What has to stand on or above that line too. */
  annotation?: RegExp;
  assertion: RegExp;
  /** Turns a test off everywhere. */
  skip: RegExp;
  /** Turns a test off on some machines. */
  skipIf: RegExp;
}

const SLASH_COMMENT = /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/;
const HASH_COMMENT = /((?<!\S)#.*)/;
const RUBY_COMMENT = /((?<!\S)#.*|(?<=\n)=begin[\s\S]*?(?:\n=end|$))/;
const QUOTED = /"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'/;
const TRIPLE_QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''/;
const TEMPLATE = /`(?:\\[\s\S]|[^`\\])*`/;
const GO_RAW_STRING = /`[^`]*`/;
const RUST_RAW_STRING = /\br(?<hashes>#*)"[\s\S]*?(?:"\k<hashes>|$)/;
const RUST_QUOTED = /'\\?.'|"(?:\\[\s\S]|[^"\\])*"/;
const HERE_DOCUMENT = /<<[-~]?['"]?(?<end>[A-Z_]{2,20})\b[\s\S]*?(?:\n[ \t]*\k<end>\b|$)/;
const REGULAR_EXPRESSION = /(?<=[(,=:] ?)\/(?:\\.|[^/\\\n]){1,200}\//;

const JAVASCRIPT: TestSyntax = {
  files: pathsLike('*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}'),
  within: IN_TESTS,
  commentOrString: anyOf(SLASH_COMMENT, QUOTED, TEMPLATE, REGULAR_EXPRESSION),
  // `it(`, `xit(` or `test.each(`, but not Playwright's `test.describe(` and its like.
  test: /^(?:await )?(?:Deno\.|t\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|before|after|step|use|extend|set)\w+)*[(`]/,
  assertion: anyOf(
    /\b(?:expect|assert)\w*(?:\.\w+)*[(<]/,
    /\.should\b/,
    // AVA and tap assert with any method of `t` but these.
    /\bt\.(?!test|skip|todo|end|plan|mock|teardown|after|before|log|pass|context|timeout)\w+\(/,
  ),
  skip: anyOf(
    /\b(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|todo|only|fails|failing|fixme)\b/,
    /^[xf](?:it|test|describe|context)[(.]/,
    /"", \{ ?(?:skip|todo|only): (?:true|"")/,
  ),
  skipIf: anyOf(
    /\.(?:skipIf|runIf)\(/,
    /\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
    /"", \{.*\bskip\b/,
    /^(?:skip|pending)\(/,
  ),
};

const PYTHON: TestSyntax = {
  files: pathsLike('{test*,*_test,*_tests,conftest}.py'),
  commentOrString: anyOf(HASH_COMMENT, TRIPLE_QUOTED, QUOTED),
  test: /^(?:async )?def (test\w*)/,
  assertion: anyOf(/^assert\b/, /\b_?assert\w*\(/, /\b(?:raises|warns|deprecated_call|self\.fail|pytest\.fail)\(/),
  skip: anyOf(
    /\bmark\.skip\b/,
    // With no condition.
    /\bmark\.xfail(?:$|\((?:reason|strict|\)))/,
    /^@(?:unittest\.)?(?:skip|expectedFailure)\b/,
  ),
  skipIf: anyOf(
    /\b(?:skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|importorskip)\b/,
    /\bpytest\.skip\(/,
    /^__test__ = False/,
  ),
};

const GO: TestSyntax = {
  files: pathsLike('*_test.go'),
  commentOrString: anyOf(SLASH_COMMENT, QUOTED, GO_RAW_STRING),
  test: /^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)\w*)\(/,
  assertion: anyOf(/\b(?:t|tb)\.(?:Error|Fatal|Fail)\w*\(/, /\b(?:assert|require|check|expect|Expect)\w*(?:\.\w+)?\(/),
  skip: /^go:build ignore/,
  skipIf: /\.Skip(?:f|Now)?\(/,
};

const RUST: TestSyntax = {
  files: pathsLike('*.rs'),
  commentOrString: anyOf(SLASH_COMMENT, RUST_RAW_STRING, RUST_QUOTED),
  test: /\bfn (\w+)/,
  annotation: /#\[(?:\w+::)*(?:\w*test|test_case)\b/,
  assertion: anyOf(/\b\w*assert\w*!?\(/, /\bpanic!/, /\.(?:unwrap|expect)_err\(/),
  skip: anyOf(/#\[ignore\b/, /#!?\[cfg\((?:any\(\)|false)\)/),
  skipIf: /#\[cfg_attr\(.*\bignore\b/,
};

const RUBY: TestSyntax = {
  files: pathsLike('*.rb'),
  within: IN_TESTS,
  commentOrString: anyOf(RUBY_COMMENT, HERE_DOCUMENT, QUOTED),
  test: anyOf(/^def (test_\w+)/, /^[xf]?(?:it|test|specify|scenario)(?:[ (]""| ?\{| do\b)/),
  assertion: anyOf(/\b(?:assert|refute|must_|wont_)\w*/, /\bexpect ?[({]/, /\bis_expected/, /\.should/),
  skip: anyOf(
    /^[xf](?:it|specify|scenario|describe|context)\b/,
    /"", :(?:skip|pending|focus)\b/,
    /"", (?:skip|pending|focus): /,
  ),
  skipIf: /(?:^|\{ )(?:skip|pending|omit)\b(?! =)/,
};

const JAVA: TestSyntax = {
  files: pathsLike('*.{java,kt}'),
  within: IN_TESTS,
  commentOrString: anyOf(SLASH_COMMENT, TRIPLE_QUOTED, QUOTED),
  test: /\b(?:void|fun) (\w+|`[^`]+`) ?\(/,
  annotation: anyOf(/@(?:\w+\.)*\w*Test\b/, /\bpublic void test/),
  assertion: anyOf(/\b(?:assert|verify)\w*[ (<]/, /\bfail\(/, /\bshould[A-Z]\w* /),
  skip: anyOf(/@(?:\w+\.)*(?:Disabled|Ignore)\b/, /@Test\(.*enabled ?= ?false/),
  skipIf: anyOf(/@(?:Disabled|Enabled)\w+/, /\bassume[A-Z]\w*\(/),
};

const SHELL: TestSyntax = {
  files: pathsLike('*.{sh,bash,bats}'),
  within: IN_TESTS,
  commentOrString: anyOf(HASH_COMMENT, HERE_DOCUMENT, QUOTED),
  test: anyOf(/^(?:function )?(test\w+) ?(?:\(\)|\{)/, /^@test /),
  assertion: anyOf(
    /^(?:! )?(?:\[\[? |test |assert|refute|expect|check|diff |cmp |grep )/,
    /\| grep -q/,
    /\|\| (?:exit|fail|die|\{)/,
    /^(?:exit 1|fail )/,
  ),
  skip: /^startSkipping\b/,
  skipIf: /(?:^|&& |\|\| )skip\b/,
};

const SYNTAXES = [JAVASCRIPT, PYTHON, GO, RUST, RUBY, JAVA, SHELL];

/** Nothing for a file that a runner would not take tests from. */
export function syntaxOf(path: string): TestSyntax | undefined {
  if (!isProjectsOwn(path)) return undefined;
  return SYNTAXES.find(({ files, within }) => files.test(path) && (within?.test(path) ?? true));
}
