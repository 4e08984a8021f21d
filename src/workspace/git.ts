import { execa } from 'execa';

export type Environment = Record<string, string | undefined>;

/** Runs git in one repository. Text from a user or a model goes in as `input`, or after `--`, never as an option. */
export interface Git {
  /** Resolves to the output, and throws with git's own explanation. */
  (args: string[], options?: GitOptions): Promise<string>;
  /** For a question that git answers with exit code 1 for "no" or "none". */
  ask(args: string[]): Promise<string | undefined>;
  /** For a command given `-z`. */
  list(args: string[]): Promise<string[]>;
}

interface GitOptions {
  input?: string;
  timeout?: number;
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

class GitFailure extends Error {
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode: number | undefined) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function createGit(cwd: string, env: Environment): Git {
  async function run(args: string[], { input, timeout = 0 }: GitOptions = {}): Promise<string> {
    const result = await execa('git', [...INERT, ...args], {
      cwd,
      env: { ...env, ...PREDICTABLE },
      extendEnv: false,
      reject: false,
      timeout,
      // Git is quick, and safer finished than cut off in the user's checkout: it does not share the bot's end.
      detached: true,
      ...(input === undefined ? { stdin: 'ignore' } : { input }),
    });
    if (!result.failed) return result.stdout;
    const cause = result.timedOut ? 'it took too long' : result.stderr || result.stdout || result.originalMessage;
    throw new GitFailure(
      `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg !== '-c')} failed: ${cause}`,
      result.exitCode,
    );
  }

  return Object.assign(run, {
    ask: (args: string[]) =>
      run(args).catch((error: unknown) => {
        if (error instanceof GitFailure && error.exitCode === 1) return undefined;
        throw error;
      }),
    list: async (args: string[]) => (await run(args)).split('\0').filter(Boolean),
  });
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
  await git(['update-ref', '-m', 'teamlead', '--stdin'], {
    input: instructions.map((words) => `${words.join(' ')}\n`).join(''),
  });
}
