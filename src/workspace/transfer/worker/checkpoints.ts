import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../../core/limits.ts';
import type { JobOf } from '../../../core/ports.ts';
import { openSandbox } from '../../../sandbox/sandbox.ts';
import { teamSandboxSpec } from '../../../sandbox/team-spec.ts';
import { assemble, type Clone, originOf, removeJobFolders, sanitizeGitDir } from '../../clone.ts';
import { readRecord } from '../../clone-record.ts';
import { isAmong } from '../../files.ts';
import { nulSeparated } from '../../git.ts';
import { asDraft } from '../../history/messages.ts';
import type { WorkspaceContext } from '../../repository.ts';
import { commitIndex, vetIndex } from '../../saving/commit-work.ts';
import { transferWork } from '../../saving/save-work.ts';
import { tooLargeAmong } from '../../saving/stage-work.ts';
import { stagedFiles } from '../../saving/staged-files.ts';
import { saveBranch } from '../../task-branch.ts';

const TIME_LIMIT = 5 * MINUTE;

/**
 * Saves a member's files while it works. Its clone is only read, from inside a sandbox, into the index of a second
 * clone. There the work is vetted and committed as any save is, with the member's own commits joined into it.
 */
export class Checkpoints implements AsyncDisposable {
  readonly #context: WorkspaceContext;
  readonly #id: string;
  /** The last trees to have been read, and to have been saved. */
  #seen: string | undefined;
  #saved: string | undefined;

  constructor(context: WorkspaceContext, taskId: string) {
    this.#context = context;
    this.#id = `${taskId}-checkpoint`;
  }

  /** Saves nothing if nothing has changed. */
  async take({ team, task }: JobOf<'run'>, signal: AbortSignal): Promise<void> {
    const source = this.#context.paths.job(task.id);
    const record = readRecord(source);
    if (!record) return;
    const clone = assemble(await originOf(this.#context, team), this.#id, record);
    mkdirSync(clone.folders.workspace, { recursive: true });
    sanitizeGitDir(clone);
    this.#saved ??= await clone.git(['rev-parse', `${record.commit}^{tree}`]);
    // This keeps what the index knows of unchanged files, so that they are not hashed again.
    await clone.git(['read-tree', '--reset', record.commit]);
    await stageFrom(clone, source.workspace, task.git.insisted, signal);
    const seen = await clone.git(['write-tree']);
    if (seen === (this.#seen ?? this.#saved)) return;

    await withChangedFiles(clone, () => vetIndex(clone, task.git));
    const tree = await clone.git(['write-tree']);
    if (tree !== this.#saved) {
      const message = asDraft('save', `Save unfinished work on task ${task.number}`);
      const commit = await commitIndex(clone, [record.commit], message);
      await transferWork(clone);
      await saveBranch(clone, record.branch, commit);
    }
    this.#seen = seen;
    this.#saved = tree;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return removeJobFolders(this.#context.paths.job(this.#id));
  }
}

/** Makes the clone's index match the files in another folder, where a link or a repository may appear at any moment. */
async function stageFrom(clone: Clone, files: string, insisted: string[], signal: AbortSignal): Promise<void> {
  const { workspace } = clone.folders;
  const spec = teamSandboxSpec(clone, clone.team, { job: clone.id, confined: true });
  const env = { ...spec.env, GIT_DIR: join(workspace, '.git'), GIT_WORK_TREE: files, GIT_CONFIG_GLOBAL: '/dev/null' };
  const rules = [...spec.rules, { path: files, access: 'read' } as const];
  const list = join(workspace, '.git', 'paths');
  try {
    await using sandbox = await openSandbox({ ...spec, env: { ...env, PATHS: list }, rules });
    const git = async (command: string): Promise<void> => {
      const request = { command: `git -C "$GIT_WORK_TREE" ${command}`, timeoutMs: TIME_LIMIT, fresh: true, signal };
      const { exitCode, output } = await sandbox.run(request);
      // With 1, git has skipped a file that it could not read.
      if (exitCode !== 0 && exitCode !== 1) throw new Error(`The member's files could not be read: ${output}`);
    };
    await git('ls-files -z --others --exclude-standard > "$PATHS"');
    const untracked = readFileSync(list, 'utf8').split('\0').filter(Boolean);
    const unasked = untracked.filter((path) => !isAmong(insisted, path));
    const large = await tooLargeAmong(clone, unasked, files);
    const skipped = [...large, ...untracked.filter((path) => path.endsWith('/'))];
    writeFileSync(list, nulSeparated(['.', ...skipped.map((path) => `:(exclude,literal)${path}`)]));
    await git('add --all --ignore-errors --pathspec-from-file="$PATHS" --pathspec-file-nul');
  } finally {
    sanitizeGitDir(clone);
  }
}

/** Vetting reads the changed files from the workspace, which otherwise holds none. */
async function withChangedFiles(clone: Clone, use: () => Promise<unknown>): Promise<void> {
  const { workspace } = clone.folders;
  const paths = (await stagedFiles(clone)).filter(({ mode }) => /^1[02]0/.test(mode)).map(({ path }) => path);
  try {
    await clone.git(['checkout-index', '--force', '-z', '--stdin'], nulSeparated(paths));
    await use();
  } finally {
    for (const name of new Set(paths.map((path) => path.split('/')[0] as string))) {
      await rm(join(workspace, name), { recursive: true, force: true });
    }
  }
}
