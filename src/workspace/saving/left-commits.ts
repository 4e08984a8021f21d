import { join } from 'node:path';
import type { Leftover } from '../../core/tasks/result.ts';
import { linesOf } from '../../system/git-layout.ts';
import { type Clone, projectTips } from '../clone.ts';
import { commitAt, type Git, listRefs, revisions, updateRefs } from '../git.ts';
import { moveLogsOf } from '../reflogs.ts';
import { sizesOf } from './staged-files.ts';

/** A commit of the member's that its work does not hold. `name` is what the member knows it by. */
export interface LeftCommit extends Leftover {
  commit: string;
}

/** A reflog's line: the old commit, the new one, who and when, and what moved the ref. */
const MOVE = /^(\w+) (\w+) [^\t]*\t?(.*)/;
const REWRITES = /^(commit \(amend\)|rebase|pull --rebase)/;

/**
 * Gives a branch to each commit that a ref has left, or that the task's branch is about to, since nothing else would
 * keep it. `parents` are those that the work goes on from. What was amended or rebased has been replaced, not left.
 */
export async function rescueLeftCommits(clone: Clone, parents: string[]): Promise<void> {
  const { git, folders, record } = clone;
  const visited = new Set([record.commit]);
  const replaced = new Set<string>();
  for (const log of moveLogsOf(folders)) {
    const rewritten = new Set<string>();
    for (const [, from = '', to = '', cause = ''] of linesOf(log).map((line) => MOVE.exec(line) ?? [])) {
      visited.add(from).add(to);
      if (REWRITES.test(cause)) rewritten.add(from);
      rewritten.delete(to);
    }
    for (const commit of rewritten) replaced.add(commit);
  }
  // The usual case: the member has not used git.
  if (visited.size === 1 && parents[0] === record.commit) return;

  const refs = await listRefs(git);
  const branch = `refs/heads/${record.branch}`;
  const current = [refs.get(branch), await commitAt(git, 'HEAD')].filter((commit) => commit !== undefined);
  refs.delete(branch);
  // The stash's ref comes and goes, and holds the commit that it was made on.
  refs.delete('refs/stash');
  const held = [...parents, ...refs.values(), ...(await projectTips(clone))];
  const past = [...visited].filter((commit) => /^(?!0+$)[0-9a-f]{40,64}$/.test(commit));
  const left = [...(await tipsAmong(git, past, [...held, ...replaced])), ...(await tipsAmong(git, current, held))];
  await updateRefs(
    git,
    [...new Set(left)].map((commit) => ['update', `refs/heads/left-${commit.slice(0, 7)}`, commit]),
  );
}

/** The newest of these commits that `others` do not hold. */
async function tipsAmong(git: Git, commits: string[], others: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const listing = await git(['rev-list', '--parents', '--ignore-missing', '--stdin'], revisions(commits, others));
  const lines = listing.split('\n').map((line) => line.split(' '));
  const parents = new Set(lines.flatMap((line) => line.slice(1)));
  return lines.flatMap(([commit]) => (commit && !parents.has(commit) ? commit : []));
}

/** The stashes, branches and tags that hold content which the record's commit and its history do not. */
export async function leftCommits(clone: Clone): Promise<LeftCommit[]> {
  const { git, folders, record } = clone;
  const stashes = linesOf(join(folders.workspace, '.git/logs/refs/stash')).map((line) => MOVE.exec(line)?.[2] ?? '');
  const unmerged = await listRefs(git, `--no-merged=${record.commit}`);
  const all = [
    ...stashes.reverse().map((commit, index): LeftCommit => ({ kind: 'stash', name: `stash@{${index}}`, commit })),
    ...[...unmerged]
      .filter(([, commit]) => !stashes.includes(commit))
      .map(([ref, commit]): LeftCommit => ({ kind: 'commit', name: ref.replace(/^refs\/(heads\/)?/, ''), commit })),
  ];
  if (all.length === 0) return [];

  const projects = new Set(await projectTips(clone));
  let saved: Set<string> | undefined;
  const left = new Map<string, LeftCommit>();
  for (const candidate of all.filter(({ commit }) => /^[0-9a-f]+$/.test(commit) && !projects.has(commit))) {
    saved ??= await objectsOf(git, [record.commit], projects);
    const own = (await newObjectsOf(clone, candidate)).difference(saved);
    if ((await sizesOf(git, [...own])).size > 0) left.getOrInsert(candidate.commit, candidate);
  }
  return [...left.values()];
}

/** What its files have that were not there where it began. A stash keeps its index and its new files in other parents. */
async function newObjectsOf({ git, record }: Clone, { kind, commit }: LeftCommit): Promise<Set<string>> {
  const isStash = kind === 'stash';
  const start = isStash ? `${commit}^1` : await git.ask(['merge-base', commit, record.commit]);
  const treesOf = (commits: string[]): string[] => commits.map((each) => `${each}^{tree}`);
  const own = isStash ? [commit, `${commit}^2`, `${commit}^3`] : [commit];
  return objectsOf(git, treesOf(own), treesOf([record.commit, start ?? record.commit]));
}

async function objectsOf(git: Git, tips: string[], others: Iterable<string>): Promise<Set<string>> {
  const options = ['--objects', '--no-object-names', '--ignore-missing', '--stdin'];
  return new Set((await git(['rev-list', ...options], revisions(tips, others))).match(/\w+/g));
}
