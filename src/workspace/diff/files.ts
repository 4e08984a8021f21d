import type { Flag } from '../../core/outcomes/flags.ts';
import type { DiffFile } from '../../core/ports.ts';
import type { Secrets } from '../../system/secrets.ts';
import type { Range } from '../flags/changed-files.ts';
import { manifestAt } from '../flags/dependencies.ts';
import { belongsToTests } from '../flags/file-kinds.ts';
import { pathsLike } from '../flags/patterns.ts';
import type { Git } from '../git.ts';

const ORDER: DiffFile['group'][] = ['flagged', 'source', 'test', 'lock', 'generated'];

const LOCK = pathsLike(
  '*.{lock,lockb,lockfile}',
  '*{-,.}lock.{json,yaml,hcl}',
  '{npm-shrinkwrap.json,go.sum,go.work.sum,Package.resolved}',
);
/** By name alone: a `.gitattributes` that called a file generated could be the member's own. */
const GENERATED = pathsLike(
  '{dist,vendor,node_modules,generated,__generated__}/',
  '*.{min.js,min.css,js.map,css.map,pb.go,pb.cc,pb.h,g.dart,freezed.dart}',
  '*{.,_}{generated,gen}.*',
  '*_pb2{,_grpc}.{py,pyi}',
);

/** To find a file that was both moved and edited, git reads every deleted and every new one. Past this many it does not. */
const FIND_RENAMES = ['-M', '-l200'];
/** A rename has two paths, the old one first. */
const ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0/g;
const ABSENT = '000000';

export async function listInOrder(git: Git, range: Range, flags: Flag[], mask: Secrets['mask']): Promise<DiffFile[]> {
  const listing = await git(['diff-tree', ...FIND_RENAMES, '-r', '-z', range.start, range.commit, '--']);
  const files = listing
    .matchAll(ENTRY)
    .map(([, oldMode = '', mode = '', oldId = '', id = '', from, path = '']): DiffFile => {
      const own = flags
        .filter((flag) => concerns(flag, path) || (from && concerns(flag, from)))
        .map(({ kind }) => kind);
      return {
        path: mask(path),
        renamedFrom: from && mask(from),
        group: own.length > 0 ? 'flagged' : groupOf(path),
        flags: own,
        before: oldMode === ABSENT ? undefined : { id: oldId, mode: oldMode },
        after: mode === ABSENT ? undefined : { id, mode },
      };
    });
  const groups = Map.groupBy(files, ({ group }) => group);
  return ORDER.flatMap((group) => groups.get(group) ?? []);
}

/** The flag for dependencies names packages, which are read in the manifests. */
function concerns({ kind, items }: Flag, path: string): boolean {
  return kind === 'dependencies' ? manifestAt(path) !== undefined : items.includes(path);
}

function groupOf(path: string): DiffFile['group'] {
  if (LOCK.test(path)) return 'lock';
  if (GENERATED.test(path)) return 'generated';
  return belongsToTests(path) ? 'test' : 'source';
}
