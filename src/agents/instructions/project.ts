import { dirname, relative, resolve } from 'node:path';
import { z } from 'zod';
import type { SandboxFiles } from '../../sandbox/files.ts';
import { isWithin } from '../../system/real-path.ts';
import type { Tool } from '../claude/conversation.ts';
import { paragraphs } from '../claude/prompt-text.ts';
import { type Document, hasClaudeFile, readDocument, type Source, sourcesIn } from './sources.ts';
import { type Delivery, wordDelivery } from './wording.ts';

/** What a repository tells one conversation. */
export interface ProjectInstructions {
  /** For the system prompt. It is empty if the project has none. */
  opening: string;
  /** Makes a shell or file tool add, once, the instructions for the files that it is used on. */
  attachTo(tool: Tool): Tool;
  /** Lets those be added again, after the conversation has been compacted. */
  forget(): void;
}

const IMPORT_DEPTH = 4;
const DELIVERY_LENGTH = 200_000;

/**
 * Claude Code would load these together with the repository's settings, and from outside the sandbox. So the bot reads
 * them itself, with the conversation's own rights, and passes them on as text.
 */
export async function projectInstructions(
  files: () => Promise<SandboxFiles>,
  workspace: string,
): Promise<ProjectInstructions> {
  const root = await sourcesIn(await files(), '.');
  const folders = new Map([['.', Promise.resolve(root)]]);
  let given = new Set<string>();

  function inProject(...steps: string[]): string[] {
    const path = resolve(workspace, ...steps);
    return isWithin(workspace, path) ? [relative(workspace, path)] : [];
  }

  const isNew = (path: string): boolean => !given.has(path) && !!given.add(path);

  /** `AGENTS.md` counts only where neither its own folder nor the project has a `CLAUDE.md`. */
  const inForce = (sources: Source[]): Source[] =>
    hasClaudeFile([...root, ...sources]) ? sources.filter(({ kind }) => kind !== 'agents') : sources;

  async function deliver(sources: Source[]): Promise<string> {
    const delivery: Delivery = { documents: [], unread: [], skills: [] };
    let room = DELIVERY_LENGTH;

    async function add(document: Document, depth: number): Promise<void> {
      room -= document.body.length;
      if (room < 0) return void delivery.unread.push(document.path);
      delivery.documents.push(document);
      if (depth === IMPORT_DEPTH) return;
      for (const path of document.imports.flatMap((name) => inProject(dirname(document.path), name))) {
        const imported = isNew(path) && (await readDocument(await files(), path));
        if (imported) await add(imported, depth + 1);
      }
    }

    for (const source of sources) {
      if (source.kind !== 'skill') {
        if (isNew(source.path)) await add(source, 0);
      } else if (source.summary !== undefined && isNew(source.path)) delivery.skills.push(source);
    }
    return wordDelivery(delivery);
  }

  async function sourcesFor(file: string): Promise<Source[]> {
    const found = foldersAbove(file).map((folder) =>
      folders.getOrInsertComputed(folder, async () => sourcesIn(await files(), folder)),
    );
    return (await Promise.all(found)).flatMap(inForce).filter(({ path, isFor }) => !given.has(path) && isFor(file));
  }

  const opening = await deliver(inForce(root).filter(({ covers }) => !covers));
  const atOpening = new Set(given);
  return {
    opening,
    attachTo: (tool) => ({
      ...tool,
      async run(input) {
        const reply = await tool.run(input);
        if (reply.isError) return reply;
        const paths = filesNamedIn(input).flatMap((path) => inProject(path));
        const sources = await Promise.all(paths.map(sourcesFor));
        return { ...reply, text: paragraphs(reply.text, await deliver(sources.flat())) };
      },
    }),
    forget() {
      given = new Set(atOpening);
    },
  };
}

/** From the project's root down. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [folder] : [...foldersAbove(folder), folder];
}

const toolInput = z.object({ file_path: z.string().optional(), command: z.string().optional() });
const FILE_VIEWER = /(?<=^|[\s;&|(])(?:cat|head|tail|sed|nl) +([^\n;&|<>]{1,1000})/g;
const MOST_WORDS = 30;

/** A command that prints a file counts as reading it. Its other words name no file, and so bring nothing. */
function filesNamedIn(input: unknown): string[] {
  const { file_path: path, command = '' } = toolInput.parse(input);
  if (path) return [path];
  const words = command.matchAll(FILE_VIEWER).flatMap(([, rest = '']) => rest.match(/[^\s'"]+/g) ?? []);
  return words.take(MOST_WORDS).toArray();
}
