import { posix } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { Git } from '../git.ts';
import { type Part, readTexts, type Version } from './changed-files.ts';
import { isProjectsOwn } from './file-kinds.ts';
import { pathsLike } from './patterns.ts';
import { readTests } from './read-tests.ts';
import { commandsOfRecipes } from './recipes.ts';
import { entriesAt, linesOfCode, parseJson, selectionIn, toolsStartedBy } from './settings-files.ts';

export interface Trace {
  /** By path. It includes files that would matter if they existed. */
  parts: Map<string, Part[]>;
  /** The test runners and linters that are started. */
  tools: Set<string>;
}

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const RUNS_SCRIPTS = /^(npm-run-all2?|run-[sp]|concurrently)$/;
const RUNS_IN_PACKAGES = /^(turbo|lerna|nx)$/;
const IN_PACKAGES = /^(-r|-w|-ws|-F|--recursive|--workspaces?|--filter|workspaces?)(=|$)/;
const SHELL = /^((ba|z|da)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl)$/;
const WRAPPER =
  /^(env|cross-env|dotenv|exec|time|timeout|nice|xvfb-run|npx|bunx|corepack|c8|nyc|uv|poetry|pipenv|bundle)$/;
/** What a wrapper takes before the command: an option, a number, a variable or a subcommand. */
const WRAPPERS_OWN_WORD = /^(-|\d|\w+=|(run|exec)$)/;
const SHELL_SHEBANG = /^#!.*\b(ba|z|da)?sh\b/;
const PRODUCT_CODE = pathsLike('{src,lib}/');
const MANIFEST = pathsLike('package.json');
const INCLUDE = /^(?:-?include|import) +['"]?([\w./-]+)/gm;
const AFTER_EXPANSION = /^.*(?:[)}]|\$\w+)\/(?:\.\.?\/)*(.+)/;
const RECIPE_FILES = { make: ['GNUmakefile', 'makefile', 'Makefile'], just: ['justfile', 'Justfile', '.justfile'] };

/**
 * Follows commands through package scripts, recipes and shell scripts, without running anything.
 * One commit is enough: whatever a change makes them reach, it does so through a part that they reached before.
 */
export async function traceCommands(git: Git, files: Map<string, Version>, commands: string[]): Promise<Trace> {
  const tracer = new Tracer(git, files);
  for (const command of commands) await tracer.followShell(command, '.');
  return tracer.trace;
}

class Tracer {
  readonly trace: Trace = { parts: new Map(), tools: new Set() };
  readonly #git: Git;
  readonly #files: Map<string, Version>;
  readonly #texts = new Map<string, string>();
  readonly #followed = new Set<string>();

  constructor(git: Git, files: Map<string, Version>) {
    this.#git = git;
    this.#files = files;
  }

  async followShell(source: string, start: string): Promise<void> {
    let folder = start;
    if (!this.#isNew('shell', folder, source)) return;
    for (const words of commandsIn(parse(source))) {
      if (words[0] !== 'cd') await this.#followCommand(words, folder);
      // Where a script goes by a variable, it is nearly always the root.
      else folder = /[$`]/.test(words[1] ?? '$') ? '.' : posix.join(folder, words[1] as string);
    }
  }

  async #followCommand(words: string[], folder: string): Promise<void> {
    const [program = '', ...args] = words;
    const name = posix.basename(program);
    const operands = args.filter((word) => !word.startsWith('-'));
    this.#noteTools(words, folder);
    if (program.includes('/')) await this.#followScript(program, folder);

    if (name === 'make' || name === 'just') await this.#followRecipes(name, args, folder);
    else if (SHELL.test(name) && args.some((word) => /^-[a-z]*c$/.test(word)))
      await this.followShell(operands.at(-1) ?? '', folder);
    else if (PACKAGE_MANAGER.test(name) || RUNS_IN_PACKAGES.test(name) || (name === 'node' && args.includes('--run'))) {
      const everywhere = RUNS_IN_PACKAGES.test(name) || args.some((word) => IN_PACKAGES.test(word));
      const root = posix.join(folder, optionIn(args, '--prefix', '--cwd', '--dir', '-C') ?? '');
      const names = operands.map((word) => (word === 't' ? 'test' : word));
      await this.#followPackageScripts(everywhere ? await this.#packages() : [root], names);
      if (name === 'bun') await this.#followScript(operands.at(-1) ?? '', folder);
    } else if (RUNS_SCRIPTS.test(name)) {
      const names = operands.map((word) => word.replace(/^npm:/, ''));
      await this.#followPackageScripts([folder], names);
      for (const operand of operands) await this.followShell(operand, folder);
    } else if (SHELL.test(name) || INTERPRETER.test(name)) {
      const script = operands.find((word) => this.#pathOf(word, folder));
      if (script && !args.includes('-m')) await this.#followScript(script, folder, SHELL.test(name));
    } else if (WRAPPER.test(name)) {
      const start = args.findIndex((word) => !WRAPPERS_OWN_WORD.test(word));
      if (start >= 0) await this.#followCommand(args.slice(start), folder);
    }
  }

  #noteTools(words: string[], folder: string): void {
    for (const tool of words.flatMap(toolsStartedBy)) {
      this.trace.tools.add(tool);
      const path = this.#pathOf(optionIn(words, '--config', '-c', '--project', '-p') ?? '', folder);
      if (path) this.#note(path, (text) => selectionIn(tool, path, text));
    }
  }

  async #followScript(word: string, folder: string, isShell = false): Promise<void> {
    const path = this.#pathOf(word, folder);
    if (!path || PRODUCT_CODE.test(path) || !this.#isNew('script', path)) return;
    const source = await this.#read(path);
    // A script that is itself a test grows with the product, and is judged as a test.
    const { tests, rest } = readTests(path, source);
    if (tests.length > 0 || rest.assertions.length > 0) return;
    this.#note(path, linesOfCode);
    if (isShell || SHELL_SHEBANG.test(source) || path.endsWith('.sh')) await this.followShell(source, folder);
  }

  async #followPackageScripts(folders: string[], names: string[]): Promise<void> {
    const isRun = (script: string): boolean =>
      names.some((name) => ['', 'pre', 'post'].some((hook) => posix.matchesGlob(script, hook + name)));
    const scriptsIn = (text: string): [string, unknown][] =>
      entriesAt(parseJson(text), 'scripts').filter(([script]) => isRun(script));
    for (const folder of folders) {
      const path = posix.join(folder, 'package.json');
      if (!this.#isNew('package', path, ...names)) continue;
      if (folders.length === 1 || this.#files.has(path))
        this.#note(path, (text) => Object.fromEntries(scriptsIn(text)));
      for (const [, script] of scriptsIn(await this.#read(path))) await this.followShell(String(script), folder);
    }
  }

  async #followRecipes(tool: 'make' | 'just', args: string[], start: string): Promise<void> {
    const subfolder = optionIn(args, '-C', '--directory');
    const file = optionIn(args, '-f', '--file', '--justfile');
    const folder = posix.join(start, subfolder ?? '');
    const targets = args.filter((word) => !/^-|=|^\d+$/.test(word) && word !== subfolder && word !== file);
    for (const path of (file ? [file] : RECIPE_FILES[tool]).map((name) => posix.join(folder, name))) {
      const text = await this.#read(path);
      const included = [...text.matchAll(INCLUDE)].map(([, name = '']) => posix.join(folder, name));
      const texts = new Map([[path, text]]);
      for (const other of included) texts.set(other, await this.#read(other));
      const commandsWith = (changed: string, text: string): string[] =>
        commandsOfRecipes([...new Map(texts).set(changed, text).values()].join('\n'), targets, tool);
      for (const each of texts.keys()) this.#note(each, (text) => commandsWith(each, text));
      for (const command of commandsWith(path, text)) await this.followShell(command, folder);
    }
  }

  /** The folders of all packages, with their manifests read in one go. */
  async #packages(): Promise<string[]> {
    const manifests = [...this.#files.keys()].filter((path) => MANIFEST.test(path) && isProjectsOwn(path));
    await this.#load(manifests);
    return manifests.map(posix.dirname);
  }

  /** A word such as `$(dirname "$0")/lint.sh` is known only by its end. */
  #pathOf(word: string, folder: string): string | undefined {
    const end = AFTER_EXPANSION.exec(word)?.[1];
    if (end) return this.#files.keys().find((path) => `/${path}`.endsWith(`/${end}`));
    return this.#files.get(posix.join(folder, word))?.path;
  }

  async #read(path: string): Promise<string> {
    await this.#load([path]);
    return this.#texts.get(path) ?? '';
  }

  async #load(paths: string[]): Promise<void> {
    const unread = paths.filter((path) => !this.#texts.has(path)).flatMap((path) => this.#files.get(path) ?? []);
    for await (const [{ path }, text] of readTexts(this.#git, unread)) this.#texts.set(path, text);
  }

  #note(path: string, part: Part): void {
    this.trace.parts.getOrInsert(path, []).push(part);
  }

  #isNew(...step: string[]): boolean {
    const key = step.join('\0');
    return !this.#followed.has(key) && Boolean(this.#followed.add(key));
  }
}

/** The words of each simple command, in order. */
function commandsIn(node: SyntaxNode, found: string[][] = []): string[][] {
  if (node.type === 'Command' && node.name) {
    found.push([node.name, ...node.args].map((word) => (word.type === 'Word' ? word.value : word.text)));
  }
  forEachChild(node, (child) => {
    commandsIn(child, found);
  });
  return found;
}

function optionIn(words: string[], ...names: string[]): string | undefined {
  const split = words.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  return split.find((_, index) => names.includes(split[index - 1] ?? ''));
}
