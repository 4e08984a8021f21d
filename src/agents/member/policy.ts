import { z } from 'zod';
import type { Action, PermissionMode } from '../../core/values.ts';
import type { Limits } from '../../sandbox/limits.ts';
import { writeAccess } from '../../sandbox/write-access.ts';
import { realPath } from '../../system/real-path.ts';
import type { ToolCall } from '../claude/events.ts';
import { NETWORK_ACCESS } from '../claude/options.ts';

export interface Policy {
  mode: PermissionMode;
  sandboxed: boolean;
  /** Until the user approves the member's plan. */
  readOnly: boolean;
  limits: Limits;
}

export type Ruling =
  { is: 'allowed' } | { is: 'denied'; reason: string } | { is: 'asked'; action: Action; unlessReadOnly?: boolean };

const ALLOWED: Ruling = { is: 'allowed' };
const NOT_YET: Ruling = {
  is: 'denied',
  reason: 'Nothing may be changed until the user approves your plan. Call `propose`.',
};

/** Claude Code itself holds the reading tools to the limits. */
const HARMLESS = /^(Read|Glob|Grep|WebSearch|Skill|mcp__team__\w+)$/;

const bash = z.object({ command: z.string(), dangerouslyDisableSandbox: z.unknown().optional() });
const edit = z.object({ file_path: z.string() });
const fetched = z.object({ url: z.url() });
const reached = z.object({ host: z.string() });

/** What a mode makes of a tool call. Throws on input that it cannot read, which refuses the call. */
export function ruleOn(policy: Policy, { name, input }: Omit<ToolCall, 'id'>): Ruling {
  if (HARMLESS.test(name)) return ALLOWED;
  switch (name) {
    case 'Bash': {
      const { command, dangerouslyDisableSandbox } = bash.parse(input);
      return ruleOnCommand(policy, command, !!dangerouslyDisableSandbox);
    }
    case 'Write':
    case 'Edit':
      return ruleOnWrite(policy, name, edit.parse(input).file_path, input);
    case 'WebFetch': {
      const { url } = fetched.parse(input);
      const { host, hostname } = new URL(url);
      return policy.limits.hosts.includes(host)
        ? ALLOWED
        : askUnlessBypassed(policy, { kind: 'fetch', host: hostname, url });
    }
    case NETWORK_ACCESS:
      return askUnlessBypassed(policy, { kind: 'host', host: reached.parse(input).host });
    default:
      return policy.readOnly
        ? NOT_YET
        : askUnlessBypassed(policy, { kind: 'tool', tool: name, input: canonical(input) });
  }
}

export function ruleOnCommand(policy: Policy, command: string, wantsOut: boolean): Ruling {
  const sandboxed = policy.sandboxed && !wantsOut;
  const action = { kind: 'command', command, sandboxed } as const;
  // With no sandbox at all, a command that only reads is as safe as it can be made.
  const unlessReadOnly = !wantsOut;
  if (policy.readOnly && !sandboxed) return { is: 'asked', action, unlessReadOnly };
  if (policy.mode === 'bypass' || (policy.mode === 'guarded' && sandboxed)) return ALLOWED;
  return { is: 'asked', action, unlessReadOnly };
}

function ruleOnWrite(policy: Policy, tool: string, typed: string, input: ToolCall['input']): Ruling {
  if (policy.readOnly) return NOT_YET;
  // Claude Code would expand it, and so write somewhere other than where this looked.
  if (typed.trim() !== typed || typed.startsWith('~')) return { is: 'denied', reason: 'Give the absolute path.' };
  const path = realPath(typed, policy.limits.workspace);
  switch (writeAccess(policy.limits, path)) {
    case 'inside':
      return ALLOWED;
    case 'elsewhere':
      return askUnlessBypassed(policy, { kind: 'write', tool, path, input: canonical(input) });
    case 'forbidden':
      return { is: 'denied', reason: `${typed} is protected, and no approval opens it.` };
  }
}

function askUnlessBypassed({ mode }: Policy, action: Action): Ruling {
  return mode === 'bypass' ? ALLOWED : { is: 'asked', action };
}

/** So that the same call, made again after a long wait, matches its grant. */
function canonical(input: ToolCall['input']): string {
  return JSON.stringify(input, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
