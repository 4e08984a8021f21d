import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Files } from '../project.ts';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Someone',
  GIT_AUTHOR_EMAIL: 'someone@example.com',
  GIT_COMMITTER_NAME: 'GitHub',
  GIT_COMMITTER_EMAIL: 'noreply@example.com',
};

/** The git side of a repository. It has no work tree, so commits and merges are made with plumbing. */
export class BareRepository {
  readonly path: string;

  /** `source` is the path of a repository to copy. */
  constructor(path: string, source?: string) {
    this.path = path;
    const create = source ? ['clone', '--no-hardlinks', source] : ['init', '--initial-branch=main'];
    execFileSync('git', [...create, '--bare', '--quiet', '--template=', path], { env: GIT_ENV, stdio: 'pipe' });
  }

  git(...args: string[]) {
    return this.#run(args);
  }

  branches() {
    const lines = this.git('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads').split('\n');
    return new Map(lines.filter(Boolean).map((line) => line.split(' ') as [string, string]));
  }

  /** Makes a commit, and moves no branch. */
  commit(parent: string | undefined, files: Files, message: string) {
    this.git('read-tree', parent ?? '--empty');
    for (const [name, content] of Object.entries(files)) {
      const blob = this.#run(['hash-object', '-w', '--stdin'], content);
      this.git(
        'update-index',
        '--add',
        '--cacheinfo',
        String(content).startsWith('#!') ? '100755' : '100644',
        blob,
        name,
      );
    }
    return this.#commitTree(this.git('write-tree'), parent ? [parent] : [], message);
  }

  isAncestor(ancestor: string, commit: string) {
    return this.#try('merge-base', '--is-ancestor', ancestor, commit) !== undefined;
  }

  /** Nothing if they conflict. */
  mergedTree(base: string, head: string) {
    return this.#try('merge-tree', '--write-tree', base, head);
  }

  /** Makes the commit that merges `head`, and moves no branch. A rebase leaves one commit, as a squash does. */
  merge(base: string, head: string, method: MergeMethod, message: string) {
    const tree = this.mergedTree(base, head);
    if (!tree) throw new Error(`${head} conflicts with ${base}`);
    return this.#commitTree(tree, method === 'merge' ? [base, head] : [base], message);
  }

  #commitTree(tree: string, parents: string[], message: string) {
    return this.git('commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent]), '-m', message);
  }

  #run(args: string[], input?: string | Buffer) {
    const env = { ...GIT_ENV, GIT_INDEX_FILE: join(this.path, 'scratch-index') };
    return execFileSync('git', args, { cwd: this.path, env, input, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /** For a command whose exit code 1 means "no". */
  #try(...args: string[]) {
    const { status, stdout, stderr } = spawnSync('git', args, { cwd: this.path, env: GIT_ENV, encoding: 'utf8' });
    if (status !== 0 && status !== 1) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return status === 0 ? stdout.trimEnd() : undefined;
  }
}
