import { execa } from 'execa';
import { MINUTE } from '../core/limits.ts';

/** Runs git in one repository. Text from a user or a model goes in as `input`, or after `--`, never as an option. */
export interface Git {
  /** Resolves to the output, and throws with git's own explanation. */
  (args: string[], input?: string): Promise<string>;
  /** For a question that git answers with exit code 1 for "no" or "none". */
  ask(args: string[]): Promise<string | undefined>;
  /** For a command given `-z`. */
  list(args: string[]): Promise<string[]>;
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

export function createGit(cwd: string, env: NodeJS.ProcessEnv): Git {
  async function run(args: string[], input?: string): Promise<string> {
    const result = await execa('git', [...INERT, ...args], {
      cwd,
      env: { ...env, ...PREDICTABLE },
      extendEnv: false,
      reject: false,
      timeout: TIME_LIMIT,
      // Git is quick, and safer finished than cut off in the user's checkout: it does not share the bot's end.
      detached: true,
      ...(input === undefined ? { stdin: 'ignore' } : { input }),
    });
    if (!result.failed) return result.stdout;
    const cause = result.timedOut ? 'it took too long' : result.stderr || result.stdout || result.originalMessage;
    const command = args.find((arg) => /^[a-z][a-z-]+$/.test(arg));
    throw new GitFailure(`git ${command} failed: ${cause}`, result.exitCode);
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
  await git(['update-ref', '-m', 'teamlead', '--stdin'], instructions.map((words) => `${words.join(' ')}\n`).join(''));
}
