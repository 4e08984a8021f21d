import { constants } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { isWithin, realPath } from '../../system/real-path.ts';
import { paragraphs, quote } from './quote.ts';

const INSTRUCTION_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const INSTRUCTION_BYTES = 100_000;

/** Opens a plain file that really is inside the workspace, whatever links a member has laid or is laying. */
export async function openInside(workspace: string, path: string): Promise<FileHandle> {
  const locate = (): string => {
    const real = realPath(path, workspace);
    if (!isWithin(workspace, real)) throw new Error(`${path} is outside the workspace`);
    return real;
  };
  // Opening a named pipe would otherwise wait for ever.
  const file = await open(locate(), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const [opened, located] = await Promise.all([file.stat(), stat(locate())]);
    if (!opened.isFile() || opened.ino !== located.ino || opened.dev !== located.dev)
      throw new Error(`${path} is not a plain file`);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Claude Code would load these along with the repository's settings, which are not to be trusted. */
export async function projectInstructions(workspace: string): Promise<string> {
  const texts = await Promise.all(INSTRUCTION_FILES.map((path) => readStart(workspace, path).catch(() => '')));
  const text = paragraphs(...new Set(texts));
  return (
    text &&
    `The project's instructions. Read any file that they refer to as @path.\n${quote('project_instructions', text)}`
  );
}

async function readStart(workspace: string, path: string): Promise<string> {
  const file = await openInside(workspace, path);
  const { buffer, bytesRead } = await file
    .read(Buffer.allocUnsafe(INSTRUCTION_BYTES), 0, INSTRUCTION_BYTES, 0)
    .finally(() => file.close());
  const text = new TextDecoder().decode(buffer.subarray(0, bytesRead)).trim();
  return bytesRead < INSTRUCTION_BYTES ? text : `${text}\n(The rest is in ${path}.)`;
}
