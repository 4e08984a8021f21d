import type { Flag } from '../../core/outcomes/flags.ts';
import { mebibytes } from '../phrasing.ts';

/** Before and after, or just one of them. */
export function sizes(bytes: number[]): string {
  const sizeOf = (size: number): string =>
    size < 2 ** 10 ? `${size} B` : size < 2 ** 20 ? `${Math.round(size / 2 ** 10)} KiB` : mebibytes(size);
  return bytes.map(sizeOf).join(' → ');
}

export const diff = {
  file: (number: number, count: number) => `File ${number} of ${count}`,
  files: (first: number, last: number, count: number) => `Files ${first}–${last} of ${count}`,
  page: (number: number, count: number) => `page ${number} of ${count}`,
  pickFile: 'Go to a file',
  sinceLast: 'Since last card',
  wholeChange: 'Whole change',
  nothingNew: 'The member has changed nothing since the last card.',
  folded: 'Lock files and generated files',
  unfold: 'Pick one from the menu to read it.',
  patchCut: 'The patch is too long to send whole, so only its start is attached. The pages have every file.',
  about: (path: string) => `About the file ${path}:`,

  atLine: (number: number) => `line ${number}`,
  noNewline: 'no newline at the end',
  added: 'new',
  deleted: 'deleted',
  renamedFrom: 'renamed from ',
  sameContent: 'same content',
  empty: 'empty',
  executable: 'made executable',
  notExecutable: 'no longer executable',
  link: 'symbolic link',
  notLink: 'no longer a symbolic link',
  submodule: (commits: string[]) => `submodule, ${commits.join(' → ')}`,
  binary: (bytes: number[]) => `binary, ${sizes(bytes)}`,
  large: (bytes: number[]) => `too large to show here, ${sizes(bytes)}`,
  flags: {
    'drops-uncommitted': 'Lines that you had not committed are gone',
    'needs-own-tests': 'The check fails with its old version',
    'tests-deleted': 'Tests were deleted',
    'tests-skipped': 'Tests are skipped',
    'tests-weakened': 'Tests were weakened',
    'check-changed': 'It changes what the check runs',
    dependencies: 'The change has new dependencies',
    'runs-on-machine': 'It can run on your machine or in CI',
  } satisfies Record<Flag['kind'], string>,
};
