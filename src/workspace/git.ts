import { execa } from 'execa';
import { MINUTE } from '../core/limits.ts';

/** What git reads: text, bytes, or a file given by its absolute path. */
type Input = string | Uint8Array | { file: string };

/** Runs git in one repository. Text from a user or a model goes in as `input`, or after `--`, never as an option. */
export interface Git {
  /** Resolves to the output, and throws with git's own explanation. */
  (args: string[], input?: Input): Promise<string>;
  /** For a question that git answers with exit code 1 for "no" or "none". */
  ask(args: string[]): Promise<string | undefined>;
  /** For a command given `-z`. */
  list(args: string[], input?: Input): Promise<string[]>;
  /** For output of any size. Git is ended if the reader stops early. A failure is thrown after the last chunk. */
  stream(args: string[], input?: Input): AsyncGenerator<Buffer, void>;
  /** The same repository, with more environment variables or a shorter time limit. */
  with(variables: NodeJS.ProcessEnv, timeoutMs?: number): Git;
}

/** Turns off every way for git to start another program by itself. Hooks may be files that a member has edited. */
const INERT = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'core.quotePath=false',
].flatMap((setting) => ['-c', setting]);

const PREDICTABLE = {
  LANGUAGE: 'en',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_LITERAL_PATHSPECS: '1',
};

/** Long enough for a large push. Without one, a named pipe in a workspace would hang its task for good. */
const TIME_LIMIT = 10 * MINUTE;

class GitFailure extends Error {
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode: number | undefined) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function createGit(cwd: string, env: NodeJS.ProcessEnv, timeout = TIME_LIMIT): Git {
  const options = {
    cwd,
    env: { ...env, ...PREDICTABLE },
    extendEnv: false,
    reject: false,
    timeout,
    // Git is quick, and safer finished than cut off in the user's checkout: it does not share the bot's end.
    detached: true,
    // Its helper for a remote would otherwise outlive the time limit, and hold the output open.
    killDescendants: true,
  } as const;

  async function run(args: string[], input?: Input): Promise<string> {
    const result = await execa('git', [...INERT, ...args], { ...options, ...reading(input) });
    if (result.failed) throw failureOf(args, result);
    return result.stdout;
  }

  async function* stream(args: string[], input?: Input): AsyncGenerator<Buffer, void> {
    const git = execa('git', [...INERT, ...args], { ...options, ...reading(input), buffer: { stdout: false } });
    try {
      yield* git.stdout;
      const result = await git;
      if (result.failed) throw failureOf(args, result);
    } finally {
      git.kill();
      await git;
    }
  }

  return Object.assign(run, {
    ask: (args: string[]) =>
      run(args).catch((error: unknown) => {
        if (error instanceof GitFailure && error.exitCode === 1) return undefined;
        throw error;
      }),
    list: async (args: string[], input?: Input) => (await run(args, input)).split('\0').filter(Boolean),
    stream,
    with: (variables: NodeJS.ProcessEnv, timeoutMs = timeout) => createGit(cwd, { ...env, ...variables }, timeoutMs),
  });
}

function reading(input: Input | undefined): { stdin?: 'ignore'; input?: string | Uint8Array; inputFile?: string } {
  if (input === undefined) return { stdin: 'ignore' };
  return typeof input === 'object' && 'file' in input ? { inputFile: input.file } : { input };
}

function failureOf(
  args: string[],
  result: { timedOut: boolean; stderr: string; stdout?: string; originalMessage?: string; exitCode?: number },
): GitFailure {
  const cause = result.timedOut ? 'it took too long' : result.stderr || result.originalMessage || result.stdout;
  const command = args.find((arg) => /^[a-z][a-z-]+$/.test(arg));
  return new GitFailure(`git ${command} failed: ${cause}`, result.exitCode);
}

/** As input for a command that is given `-z`. */
export function nulSeparated(paths: string[]): string {
  return paths.map((path) => `${path}\0`).join('');
}

/** Runs a command that takes paths, of which there may be more than fit in its arguments. With none, it does nothing. */
export async function onPaths(git: Git, args: string[], paths: string[]): Promise<void> {
  if (paths.length > 0) await git([...args, '--pathspec-from-file=-', '--pathspec-file-nul'], nulSeparated(paths));
}

/** The commit that a full ref names, if it exists. */
export function commitAt(git: Git, ref: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--quiet', '--verify', `${ref}^{commit}`]);
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return (await git.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== undefined;
}

/** Full names, each with its object. The arguments are those of `for-each-ref`. */
export async function listRefs(git: Git, ...selection: string[]): Promise<Map<string, string>> {
  const lines = (await git(['for-each-ref', '--format=%(refname) %(objectname)', ...selection])).split('\n');
  return new Map(lines.filter(Boolean).map((line) => line.split(' ') as [string, string]));
}

/** Applies `update-ref` instructions, each a list of its words, all or none. */
export async function updateRefs(git: Git, instructions: string[][]): Promise<void> {
  await git(['update-ref', '-m', 'teamlead', '--stdin'], instructions.map((words) => `${words.join(' ')}\n`).join(''));
}

/** As input for `--stdin`: what is reachable from `tips`, and not from `others`. */
export function revisions(tips: Iterable<string>, others: Iterable<string>): string {
  return [...tips, ...Array.from(others, (other) => `^${other}`)].map((line) => `${line}\n`).join('');
}
