import type { Patch } from '../../core/ports.ts';
import type { Secrets } from '../../system/secrets.ts';
import type { Range } from '../flags/changed-files.ts';
import type { Git } from '../git.ts';

/** Below what Discord takes as an attachment. */
const LONGEST_PATCH = 8 * 1024 * 1024;
/** Git cuts the line that it quotes after a hunk's numbers, and half of a secret would not be masked. */
const QUOTED_LINE = /^(@@ [-+\d, ]+ @@) .*/gm;
const REMOVED_KEY = /PRIVATE KEY.{0,20}\r?(?:\n-.{0,4096}\r?){1,400}/g;

export async function patchOf(git: Git, { start, commit }: Range, mask: Secrets['mask']): Promise<Patch> {
  const chunks: Buffer[] = [];
  let length = 0;
  // Git then takes a larger file for binary, and does not load it.
  const limit = ['-c', `core.bigFileThreshold=${LONGEST_PATCH}`];
  // Plumbing, so that no diff driver or text conversion of the user's is run on a member's files.
  for await (const chunk of git.stream([...limit, 'diff-tree', '-r', '--find-renames', '--patch', start, commit])) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LONGEST_PATCH) break;
  }
  const text = Buffer.concat(chunks).toString('utf8', 0, LONGEST_PATCH);
  const wholeLines = text.slice(0, text.lastIndexOf('\n') + 1).replace(QUOTED_LINE, '$1');
  // A key's lines are known by the white space between them, which a minus sign would interrupt.
  const withoutKeys = wholeLines.replace(REMOVED_KEY, (key) =>
    mask(key.replaceAll('\n-', '\n\v')).replaceAll('\n\v', '\n-'),
  );
  return { data: Buffer.from(mask(withoutKeys)), isCut: length > LONGEST_PATCH };
}
