import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Command, type CommandArgument, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { isWithin, realPath } from '../system/real-path.ts';
import { loadState } from './inside/shell-state.ts';
import type { SandboxSpec } from './spec.ts';

const MOST_FOLDERS = 32;
/** Options that follow links, or take the names of files from a file. */
const REACHES_FURTHER = /^--(der|fol|files0|f$|fi$|fil$)|^-(follow|files0)|^-[A-Za-z]*[LRS]/;

/**
 * Whether a command surely changes nothing and runs no code of a member's. With no sandbox around it, it must also
 * surely read nothing but the job's own folders. `cwd` is where it starts, by default where the shell now is.
 */
export function isReadOnly(command: string, spec: SandboxSpec, cwd?: string): boolean {
  const { commands: statements, errors } = parse(command);
  const commands = statements.flatMap(simpleCommands);
  if (errors?.length || commands.length === 0) return false;

  const { workspace } = spec.folders;
  // A `cd` may fail or be skipped, so every folder that the shell might be in is kept.
  const folders = new Set([resolve(workspace, cwd ?? loadState(spec.own.state).cwd ?? '.')]);
  return commands.every((simple) => {
    if (!simple?.name || simple.prefix.length > 0 || !simple.redirects.every(isHarmless)) return false;
    const { name, args } = simple;
    if (!isPlain(name) || !args.every(isPlain) || !onlyReads(name.value, args)) return false;

    const values = args.map(({ value }) => value);
    if (!spec.confined && !staysInJob(spec, name.value, args, [...folders])) return false;
    if (name.value === 'git')
      return spec.confined && [...folders].every((folder) => usesOwnRepository(workspace, folder));
    if (name.value !== 'cd') return true;

    const [target] = values;
    if (target === undefined || values.length > 1 || /^[-~]/.test(target) || args.some(isGlob)) return false;
    for (const folder of [...folders]) folders.add(resolve(folder, target)).add(realPath(target, folder));
    return folders.size <= MOST_FOLDERS;
  });
}

/** Undefined stands for anything but a simple command in a list or a pipeline. */
function simpleCommands(node: SyntaxNode): (Command | undefined)[] {
  if (node.type === 'Statement') return node.background ? [undefined] : simpleCommands(node.command);
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.flatMap(simpleCommands);
  return [node.type === 'Command' ? node : undefined];
}

function isHarmless(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect' || redirection.descriptor?.type === 'FileDescriptorVariable') return false;
  const { operator, target } = redirection;
  return operator === '>&' ? /^[12]$/.test(target?.text ?? '') : /^&?>$/.test(operator) && target?.text === '/dev/null';
}

/** Text, perhaps with a glob, and nothing that the shell would compute. */
function isPlain(argument: CommandArgument): argument is Word {
  return (
    argument.type === 'Word' &&
    (argument.parts ?? []).every((part) =>
      part.type === 'DoubleQuoted'
        ? part.parts.every(({ type }) => type === 'Literal')
        : ['Literal', 'SingleQuoted', 'Glob'].includes(part.type),
    ) &&
    !/[$`]/.test(unquoted(argument))
  );
}

function unquoted({ text }: Word): string {
  return text.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '_');
}

function isGlob(word: Word): boolean {
  return /[*?[]/.test(unquoted(word));
}

function onlyReads(program: string, args: readonly Word[]): boolean {
  if (ALWAYS_READING.has(program)) return true;
  // A glob could yield a file whose name is an option.
  if (args.some((word) => isGlob(word) && !/^[\w./]/.test(word.value))) return false;
  return SOMETIMES_READING.get(program)?.(args.map(({ value }) => value)) ?? false;
}

/** It cannot tell which arguments are paths, so it takes each for one, and each ending of an option too. */
function staysInJob(spec: SandboxSpec, program: string, args: readonly Word[], folders: string[]): boolean {
  const { workspace, inbox, tmp } = spec.folders;
  const isInJob = (path: string): boolean =>
    folders.every((folder) => [workspace, inbox, tmp].some((own) => isWithin(own, realPath(path, folder))));
  const pathsIn = (value: string): string[] =>
    value.startsWith('-') ? Array.from(value, (_, index) => value.slice(index)) : [value];
  // `diff` follows the links in the folders that it compares.
  if (program === 'diff' || !isInJob('.')) return false;
  return args.every(
    (word) =>
      !isGlob(word) &&
      !unquoted(word).includes('~') &&
      !REACHES_FURTHER.test(word.value) &&
      pathsIn(word.value).every(isInJob),
  );
}

/** Git takes any folder with a `HEAD` for a repository, and runs the programs that its `config` names. */
function usesOwnRepository(workspace: string, cwd: string): boolean {
  const real = realPath(cwd);
  if (!isWithin(workspace, real)) return false;
  for (let folder = real; folder !== workspace; folder = dirname(folder)) {
    if (['HEAD', '.git'].some((name) => existsSync(join(folder, name)))) return false;
  }
  return true;
}

/** Whether a program changes nothing and runs nothing with these arguments. */
type Judge = (args: string[]) => boolean;

/** These have no option that writes or runs anything, so even a glob is safe as an argument. */
const ALWAYS_READING = new Set([
  ...['ls', 'cat', 'head', 'tail', 'wc', 'grep', 'egrep', 'fgrep', 'cut', 'tr', 'nl', 'stat', 'du', 'diff', 'cmp'],
  ...['pwd', 'cd', 'echo', 'true', 'basename', 'dirname', 'realpath', 'readlink', 'which', 'whoami', 'uname'],
]);

const GIT_READS =
  /^(status|log|diff|show|blame|shortlog|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base|describe)$/;
const GIT_LISTING = /^(-[arv]+|--(all|remotes|verbose|list|show-current|no-color|(sort|format|contains|merged)=.*))$/;

// A long option may be shortened, so only its start is compared.
const without =
  (option: RegExp): Judge =>
  (args) =>
    !args.some((argument) => option.test(argument));

const SOMETIMES_READING = new Map<string, Judge>([
  ['rg', without(/^--(pre(=|$)|hostname-bin|search-zip)|^-\w*z/)],
  ['find', without(/^-(exec|ok|delete|fprint|fls)/)],
  ['sort', without(/^--(o|co|t)|^-\w*[oT]/)],
  // A second file would be written.
  ['uniq', (args) => args.every((argument) => /^-[a-z]+$/.test(argument))],
  [
    'sed',
    ([flag, script = '', ...files]) => flag === '-n' && /^\d+(,(\d+|\$))?p$/.test(script) && without(/^-/)(files),
  ],
  ['git', gitOnlyReads],
]);

function gitOnlyReads(args: string[]): boolean {
  const [subcommand = '', ...rest] = args[0] === '--no-pager' ? args.slice(1) : args;
  if (/^(branch|tag|remote)$/.test(subcommand)) return rest.every((argument) => GIT_LISTING.test(argument));
  return GIT_READS.test(subcommand) && without(/^--(ou|op|ext|textc|show-sig|help)|^-\w*O/)(rest);
}
