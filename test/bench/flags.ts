// Prints the flags on a repository's latest commits, to see how often an ordinary change gets one.
// Usage: node test/bench/flags.ts <repository> <check command> [number of commits]
import { findFlags } from '../../src/workspace/flags/find-flags.ts';
import { createGit } from '../../src/workspace/git.ts';

const [repository, check, count = '50'] = process.argv.slice(2);
if (!repository || !check) {
  console.error('Usage: node test/bench/flags.ts <repository> <check command> [number of commits]');
  process.exit(2);
}

const git = createGit(repository, process.env);
const commits = await git.list(['log', '-z', '--no-merges', '--min-parents=1', `-${count}`, '--format=%h %s']);
const kinds: Record<string, number> = {};
let flagged = 0;
for (const line of commits) {
  const commit = line.slice(0, line.indexOf(' '));
  const flags = await findFlags(git, { start: `${commit}^`, commit }, [check]);
  if (flags.length === 0) continue;
  flagged++;
  console.log(line);
  for (const { kind, items } of flags) {
    kinds[kind] = (kinds[kind] ?? 0) + 1;
    console.log(`  ${kind}: ${items.join(', ')}`);
  }
}
console.log(`${flagged} of ${commits.length} commits flagged`, kinds);
