import { z } from 'zod';
import type { SandboxFiles } from '../../sandbox/files.ts';
import { defineTool, type Tool, type ToolReply } from '../claude/conversation.ts';

export interface FileToolDeps {
  /** These act inside the sandbox, so that no link that a command lays can lead them out of it. */
  files(): Promise<SandboxFiles>;
  /** Answers in place of the tool if the change may not simply be made. */
  guard(tool: FileChange['tool'], input: FileChange['input']): Promise<ToolReply | undefined>;
}

const writeInput = z.object({ file_path: z.string(), content: z.string() });
const editInput = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export const fileChange = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('Write'), input: writeInput }),
  z.object({ tool: z.literal('Edit'), input: editInput }),
]);
type FileChange = z.infer<typeof fileChange>;

const LARGEST_BYTES = 32 * 1024 * 1024;
const PAGE = { lines: 2000, characters: 40_000, lineLength: 2000 };
/** A conversation sends each file that it has read with every later request, and a request holds 32 MB at most. */
const LARGEST_PDF_BYTES = 10 * 1024 * 1024;

/** Known by their first bytes, since the model's API refuses a file that is not what its name says. */
const MEDIA = Object.entries({
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'application/pdf': /^%PDF-/,
});

export function readTool({ files }: Pick<FileToolDeps, 'files'>): Tool {
  return defineTool({
    name: 'read',
    description: `Read a text file, with line numbers and up to ${PAGE.lines} lines at a time, or look at a picture or a PDF.`,
    input: {
      file_path: z.string(),
      offset: z.number().optional().describe('The first line'),
      limit: z.number().optional().describe('How many lines'),
    },
    onlyReads: true,
    showsMedia: true,
    async run({ file_path: path, offset = 1, limit = PAGE.lines }) {
      const data = await readWhole(await files(), path);
      const [mimeType] = MEDIA.find(([, start]) => start.test(data.toString('latin1', 0, 12))) ?? [];
      if (mimeType === 'application/pdf' && data.length > LARGEST_PDF_BYTES) {
        throw new Error(`${path} is too large to show. Take out its text or a few pages with a command.`);
      }
      if (mimeType) return { text: path, media: { mimeType, data } };
      if (data.subarray(0, 8192).includes(0)) throw new Error(`${path} is not text. Look into it with a command.`);
      return { text: pageOf(data.toString(), Math.max(1, Math.floor(offset)), Math.min(limit, PAGE.lines)) };
    },
  });
}

export function changeTools({ files, guard }: FileToolDeps): Tool[] {
  const run = async (change: FileChange): Promise<ToolReply> =>
    (await guard(change.tool, change.input)) ?? { text: await changeFile(await files(), change) };
  return [
    defineTool({
      name: 'write',
      description: 'Create a file, or replace the whole of one that you have read.',
      input: writeInput.shape,
      run: (input) => run({ tool: 'Write', input }),
    }),
    defineTool({
      name: 'edit',
      description:
        'Replace text in a file that you have read. old_string must match exactly, without the line numbers, and only once unless replace_all is set.',
      input: editInput.shape,
      run: (input) => run({ tool: 'Edit', input }),
    }),
  ];
}

/** Makes the change, and says what it did. */
export async function changeFile(
  files: Pick<SandboxFiles, 'read' | 'write'>,
  { tool, input }: FileChange,
): Promise<string> {
  const path = input.file_path;
  await files.write(path, tool === 'Write' ? input.content : edited(await readWhole(files, path), input));
  return `${tool === 'Write' ? 'Wrote' : 'Edited'} ${path}.`;
}

async function readWhole(files: Pick<SandboxFiles, 'read'>, path: string): Promise<Buffer> {
  const { size, data } = await files.read(path, LARGEST_BYTES);
  if (size > LARGEST_BYTES) throw new Error(`${path} has ${size} bytes, too many for this tool. Use a command.`);
  return data;
}

function pageOf(text: string, first: number, limit: number): string {
  if (text === '') return 'The file is empty.';
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const page: string[] = [];
  let length = 0;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    const shown = line.length > PAGE.lineLength ? `${line.slice(0, PAGE.lineLength)}… [line cut]` : line;
    length += shown.length + 8;
    if (length > PAGE.characters) break;
    page.push(`${first + page.length}\t${shown}`);
  }
  const next = first + page.length;
  if (page.length === 0) return `The file has ${lines.length} lines.`;
  return [
    ...page,
    ...(next <= lines.length ? [`[${lines.length} lines in all; read on with offset ${next}]`] : []),
  ].join('\n');
}

/** Works on bytes, so that the rest of a file in another encoding is left exactly as it was. */
function edited(data: Buffer, { old_string, new_string, replace_all }: z.infer<typeof editInput>): Buffer {
  if (old_string === '') throw new Error('old_string is empty. To create a file, use write.');
  const text = data.toString('latin1');
  // `read` shows no carriage returns, so the model cannot know to send them.
  const usesCrlf = text.includes('\r\n') && !/(?<!\r)\n/.test(text);
  const asInFile = (typed: string): string =>
    Buffer.from(usesCrlf ? typed.replace(/\r?\n/g, '\r\n') : typed).toString('latin1');
  const parts = text.split(asInFile(old_string));
  if (parts.length === 1) throw new Error('old_string is not in the file. Read the file again.');
  if (parts.length > 2 && !replace_all) {
    throw new Error(`old_string is in the file ${parts.length - 1} times. Include more context, or set replace_all.`);
  }
  return Buffer.from(parts.join(asInFile(new_string)), 'latin1');
}
