import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import type { Wording } from '../../language/wording.ts';
import { type Attachment, code, type Line, small } from '../cards/card.ts';
import type { Mask } from './markdown.ts';

const MEBIBYTE = 2 ** 20;
const FILE_BYTES = 10 * MEBIBYTE;
/** Discord takes 25 MiB and 10 files in a request. The rest is left for the text of a message that overflows. */
const REQUEST_BYTES = 22 * MEBIBYTE;
const FILE_COUNT = 9;

export interface OutgoingFile {
  name: string;
  data: Buffer;
}

/** Reads and masks the files that Discord will take. Each of the others gets a line that says where it is. */
export async function packFiles(
  files: Attachment[],
  mask: Mask,
  t: Wording,
): Promise<{ attached: OutgoingFile[]; omissions: Line[] }> {
  const attached: OutgoingFile[] = [];
  const omissions: Line[] = [];
  let room = REQUEST_BYTES;
  for (const file of files) {
    const limit = Math.min(room, FILE_BYTES);
    const listedBytes = 'path' in file ? file.bytes : file.data.length;
    const data = listedBytes <= limit && attached.length < FILE_COUNT ? await readMasked(file, mask) : undefined;
    const bytes = data?.length ?? listedBytes;
    if (bytes > limit) {
      omissions.push(omission(file, t.cards.tooLarge(file.name, bytes)));
    } else if (!data) {
      omissions.push(notAttached(file, t));
    } else {
      attached.push({ name: mask(file.name), data });
      room -= bytes;
    }
  }
  return { attached, omissions };
}

export function notAttached(file: Attachment, t: Wording): Line {
  return omission(file, t.cards.notAttached(file.name));
}

function omission(file: Attachment, sentence: string): Line {
  return 'path' in file ? small(`📎 ${sentence} `, code(file.path)) : small(`📎 ${sentence}`);
}

/** Latin-1 maps bytes to characters one to one, so a file with no secret in it comes through unchanged. */
async function readMasked(file: Attachment, mask: Mask): Promise<Buffer | undefined> {
  const data = 'path' in file ? await readFile(file.path).catch(() => undefined) : file.data;
  if (!data) return undefined;
  const encoding = isUtf8(data) ? 'utf8' : 'latin1';
  return Buffer.from(mask(data.toString(encoding)), encoding);
}
