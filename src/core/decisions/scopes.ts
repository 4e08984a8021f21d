import { isDeepStrictEqual } from 'node:util';
import { type CommandArgument, parse, type Redirection, type Word } from 'unbash';
import type { Action, Opening, Scope } from '../values.ts';

/** Programs whose arguments are themselves a program, so that no prefix of them is a meaningful limit. */
const RUNS_ITS_ARGUMENTS =
  /^((ba|z|da|k|fi)?sh|env|sudo|doas|su|xargs|eval|exec|source|\.|command|builtin|time|timeout|nohup|nice|setsid|watch|find|awk|sed|node|deno|perl|ruby|php|python[\d.]*)$/;
/** After these, it is the third word that says what will run. */
const GENERIC_SUBCOMMAND = /^(run|run-script|exec|x|dlx)$/;
const PLAIN_WORD = /^[\p{L}\p{N}_./@][\p{L}\p{N}_./@:+-]*$/u;
const INERT_PARTS = ['Literal', 'SingleQuoted', 'AnsiCQuoted'];

/** What **Always allow** would cover: a command's program and subcommand where that is safe, else just this. */
export function scopeOf(action: Action): Scope {
  switch (action.kind) {
    case 'command': {
      const { command, sandboxed } = action;
      const words = prefixOf(simpleCommand(command) ?? []);
      return words ? { kind: 'prefix', words, sandboxed } : { kind: 'command', command, sandboxed };
    }
    case 'host':
    case 'fetch':
      return { kind: 'host', host: action.host };
    case 'port':
    case 'read':
      return { ...action };
    case 'write':
      return { kind: 'write', path: action.path };
    case 'tool':
      return { kind: 'tool', tool: action.tool };
  }
}

export function covers(scope: Scope, action: Action): boolean {
  if (scope.kind !== 'prefix' && scope.kind !== 'command') return isDeepStrictEqual({ ...scope }, scopeOf(action));
  if (action.kind !== 'command' || (scope.sandboxed && !action.sandboxed)) return false;
  if (scope.kind === 'command') return scope.command === action.command;

  const words = simpleCommand(action.command);
  if (!words || !scope.words.every((word, index) => words[index] === word)) return false;
  // ssh still reads options after the host, and some of them run a command on this machine. A glob could yield one.
  return programOf(words) !== 'ssh' || /^[\w./~]/.test(words[scope.words.length] ?? '');
}

export function isOpening(action: Action | Scope): action is Opening {
  return action.kind === 'host' || action.kind === 'port' || action.kind === 'read';
}

export function describeAction(action: Action): string {
  switch (action.kind) {
    case 'command':
      return action.sandboxed ? action.command : `${action.command} (outside the sandbox)`;
    case 'host':
      return `connect to ${action.host}`;
    case 'port':
      return `connect to port ${action.port} of this machine`;
    case 'read':
      return `read ${action.path}`;
    case 'fetch':
      return `fetch ${action.url}`;
    case 'write':
      return `${action.tool} ${action.path}`;
    case 'tool':
      return `${action.tool} ${action.input}`;
  }
}

function prefixOf(words: string[]): string[] | undefined {
  const length = GENERIC_SUBCOMMAND.test(words[1] ?? '') ? 3 : 2;
  const prefix = words.slice(0, length);
  const isMeaningful = prefix.length === length && prefix.every((word) => PLAIN_WORD.test(word));
  return isMeaningful && !RUNS_ITS_ARGUMENTS.test(programOf(words)) ? prefix : undefined;
}

function programOf(words: string[]): string {
  return words[0]?.split('/').at(-1) ?? '';
}

/** The words of a line that runs one program and nothing else: no chain, expansion, assignment or redirection to a file. */
function simpleCommand(line: string): string[] | undefined {
  const { commands, errors } = parse(line);
  const [statement, ...others] = commands;
  if (!statement || others.length > 0 || errors?.length || statement.background) return undefined;

  const { command } = statement;
  if (command.type !== 'Command' || !command.name || command.prefix.length > 0) return undefined;
  if (!command.redirects.every(joinsStreams)) return undefined;

  const words = [command.name, ...command.args];
  return words.every(isInert) ? words.map(({ value }) => value) : undefined;
}

/** As in `2>&1`. */
function joinsStreams(redirection: Redirection): boolean {
  return (
    redirection.type === 'Redirect' && redirection.operator === '>&' && /^\d$/.test(redirection.target?.text ?? '')
  );
}

function isInert(argument: CommandArgument): argument is Word {
  return (
    argument.type === 'Word' &&
    (argument.parts ?? []).every((part) =>
      part.type === 'DoubleQuoted'
        ? part.parts.every(({ type }) => type === 'Literal')
        : INERT_PARTS.includes(part.type),
    )
  );
}
