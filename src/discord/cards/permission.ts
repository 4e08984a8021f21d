import { z } from 'zod';
import type { Permission } from '../../core/decisions/permissions.ts';
import type { Action, Scope } from '../../core/values.ts';
import type { Wording } from '../../language/wording.ts';
import { type Block, code, line, type Maybe, quote, type Span, small, verbatim } from './card.ts';
import { ROOM, speakerOf } from './parts.ts';

const ACTION_ROOM = { characters: 900, lines: 14 };
const TARGET_ROOM = { characters: 400, lines: 2 };
const INPUT_ROOM = { characters: 500, lines: 8 };
const CHANGE_ROOM = { characters: 350, lines: 8 };
const SCOPE_LENGTH = 200;

const fileChange = z.preprocess(
  (json: string, context) => {
    try {
      return JSON.parse(json);
    } catch {
      context.addIssue('not JSON');
    }
  },
  z.union([
    z.strictObject({ file_path: z.string(), content: z.string().min(1) }),
    z.strictObject({
      file_path: z.string(),
      old_string: z.string().min(1),
      new_string: z.string().min(1),
      replace_all: z.literal(false).optional(),
    }),
  ]),
);

/** What is asked for, why, and what else a tap would bring about. */
export function permissionBlocks(permission: Permission, member: string | undefined, t: Wording): Maybe<Block>[] {
  const { action, purpose, why, endsJobs } = permission;
  const words = t.decisions;
  return [
    ...actionBlocks(action),
    why && quote(why, { speaker: speakerOf(member, t), room: ROOM.glance, fileName: 'reason.md' }),
    action.kind === 'command' && action.polled && line(words.repeatedly),
    action.kind === 'command' && action.background && line(words.inBackground),
    action.kind === 'command' && (purpose === 'check' || purpose === 'merge') && small(words.withUsualSetup),
    action.kind === 'host' && purpose !== 'member' && line(words.failedWithout),
    endsJobs && line(`⚠️ ${words.endsJobs}`),
  ];
}

/** What **Always allow** would cover. */
export function scopeLine(scope: Scope, t: Wording): Block {
  const { label, forProject } = t.decisions.scope;
  const isSetting = scope.kind === 'port' || scope.kind === 'read';
  return small(`${isSetting ? forProject : label} `, ...scopeSpans(scope, t, { isBesideAction: true }));
}

/** Exactly what would happen. Whatever does not fit is attached whole. */
export function actionBlocks(action: Action): Block[] {
  const target = (text: string): Block => verbatim(text, { room: TARGET_ROOM, fileName: 'target.txt' });
  const input = (text: string): Block => verbatim(text, { room: INPUT_ROOM, fileName: 'input.txt' });
  switch (action.kind) {
    case 'command':
      return [verbatim(action.command, { room: ACTION_ROOM, fileName: 'command.txt' })];
    case 'host':
      return [target(action.host)];
    case 'port':
      return [];
    case 'read':
      return [target(action.path)];
    case 'fetch':
      return [target(action.url)];
    case 'write':
      return [target(action.path), ...(changeBlocks(action.input) ?? [input(`${action.tool} ${action.input}`)])];
    case 'tool':
      return [target(action.tool), input(action.input)];
  }
}

/** `isBesideAction`: the card shows the command just above, so the scope need not repeat it. */
export function scopeSpans(scope: Scope, t: Wording, { isBesideAction = false } = {}): Span[] {
  const words = t.decisions.scope;
  const where = (sandboxed: boolean): string => ` ${sandboxed ? words.inside : words.outside}`;
  const exactly = (text: string): Span => code(text, SCOPE_LENGTH);
  switch (scope.kind) {
    case 'prefix':
      return [exactly(`${scope.words.join(' ')} …`), where(scope.sandboxed)];
    case 'command':
      return [isBesideAction ? words.exact : exactly(scope.command), where(scope.sandboxed)];
    case 'host':
      return [`${words.connections} `, exactly(scope.host), where(true)];
    case 'port':
      return [words.port(scope.port)];
    case 'read':
      return [`${words.reads} `, exactly(scope.path)];
    case 'write':
      return [`${words.writes} `, exactly(scope.path), where(false)];
    case 'tool':
      return [exactly(scope.tool), where(false)];
  }
}

/** A write's content, or an edit's two sides, as text. Input with anything more to it is shown as it came. */
function changeBlocks(json: string): Block[] | undefined {
  const change = fileChange.safeParse(json).data;
  const part = (text: string, fileName: string): Block => verbatim(text, { room: CHANGE_ROOM, fileName });
  if (!change) return undefined;
  if ('content' in change) return [part(change.content, 'content.txt')];
  return [line('➖'), part(change.old_string, 'before.txt'), line('➕'), part(change.new_string, 'after.txt')];
}
