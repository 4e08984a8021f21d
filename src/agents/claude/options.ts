import { readdirSync } from 'node:fs';
import {
  createSdkMcpServer,
  type HookCallback,
  type McpServerConfig,
  type Options,
  type SandboxSettings,
  type Settings,
  tool,
} from '@anthropic-ai/claude-agent-sdk/core';
import type { Limits } from '../../sandbox/limits.ts';
import { isWithin } from '../../system/real-path.ts';
import type { ToolCall } from './events.ts';
import type { Provider } from './provider.ts';
import type { Tool } from './tools.ts';

export type Consent = { allow: true; input?: ToolCall['input'] } | { allow: false; reason: string };

/** Every tool call passes through here. */
export interface Gate {
  /** `unless-read-only` leaves it to Claude Code, which runs a read-only command and asks about any other. */
  screen(call: ToolCall): Promise<Consent | 'ask' | 'unless-read-only'>;
  /** May take as long as the user does. A host that a sandboxed command reaches for comes here as `NETWORK_ACCESS`. */
  ask(call: ToolCall): Promise<Consent>;
}

export const NETWORK_ACCESS = 'SandboxNetworkAccess';

export interface Conversation {
  cwd: string;
  env: Record<string, string>;
  provider: Provider;
  model?: string;
  /** `append` keeps Claude Code's own system prompt; `replace` does not. */
  system: { append: string } | { replace: string };
  /** Whether it can be resumed later. */
  lasting?: boolean;
  resume?: string;
  thinking?: boolean;
  builtInTools?: string[];
  server?: { name: string; tools: Tool[] };
  aliases?: Record<string, string>;
  /** Required for any built-in tool. */
  containment?: { limits: Limits; sandboxed: boolean; gate: Gate };
  inherited?: { servers: Record<string, McpServerConfig>; plugin?: string };
}

export function optionsOf(conversation: Conversation): Options {
  const { cwd, provider, model, system, server, containment, inherited } = conversation;
  const gate = containment?.gate;
  return {
    cwd,
    model,
    env: { ...conversation.env, ...provider.env, DISABLE_AUTOUPDATER: '1' },
    resume: conversation.resume,
    persistSession: conversation.lasting ?? false,
    thinking: conversation.thinking === false ? { type: 'disabled' } : undefined,
    systemPrompt:
      'replace' in system
        ? system.replace
        : { type: 'preset', preset: 'claude_code', excludeDynamicSections: true, ...system },
    tools: conversation.builtInTools ?? [],
    toolAliases: conversation.aliases,
    mcpServers: { ...inherited?.servers, ...(server && { [server.name]: serve(server) }) },
    plugins: inherited?.plugin ? [{ type: 'local', path: inherited.plugin, skipMcpDiscovery: true }] : undefined,
    // True token counts come only with the stream's last events.
    includePartialMessages: true,
    // Otherwise `@path` in a prompt inlines that file, and `/clear` runs.
    verbatimPrompts: true,
    // A repository's own settings could run commands and leave the sandbox.
    settingSources: [],
    strictMcpConfig: true,
    // Off the command line, which every process on the machine can read.
    settingsDelivery: 'initialize',
    mcpServersDelivery: 'initialize',
    settings: settingsOf(conversation),
    sandbox: containment?.sandboxed ? sandboxOf(containment.limits, provider) : undefined,
    permissionMode: 'default',
    allowedTools: gate ? undefined : server?.tools.map(({ name }) => `mcp__${server.name}__${name}`),
    // A hook that throws lets the call through, unless told otherwise.
    hooks: gate && { PreToolUse: [{ hooks: [screening(gate)], onFailure: 'block' }] },
    canUseTool:
      gate &&
      (async (name, input, { toolUseID }) => {
        const consent = await gate.ask({ id: toolUseID, name, input });
        return consent.allow
          ? { behavior: 'allow', updatedInput: consent.input ?? input }
          : { behavior: 'deny', message: consent.reason };
      }),
  };
}

function screening(gate: Gate): HookCallback {
  return async (hook) => {
    if (hook.hook_event_name !== 'PreToolUse') return {};
    const ruling = await gate.screen({
      id: hook.tool_use_id,
      name: hook.tool_name,
      input: hook.tool_input as ToolCall['input'],
    });
    if (ruling === 'unless-read-only') return {};
    const decision =
      ruling === 'ask'
        ? ({ permissionDecision: 'ask' } as const)
        : ruling.allow
          ? ({ permissionDecision: 'allow', updatedInput: ruling.input } as const)
          : ({ permissionDecision: 'deny', permissionDecisionReason: ruling.reason } as const);
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
  };
}

function serve({ name, tools }: NonNullable<Conversation['server']>): McpServerConfig {
  return createSdkMcpServer({
    name,
    alwaysLoad: true,
    tools: tools.map((served) =>
      tool(served.name, served.description, served.input, async (input) => {
        const { text, isError, endsTurn } = await served.run(input);
        return { content: [{ type: 'text', text }], isError, _meta: endsTurn ? { 'claude/endTurn': true } : undefined };
      }),
    ),
  });
}

function settingsOf({ provider, containment }: Conversation): Settings {
  return {
    // Not from the workspace, where a relative path would find what a member wrote.
    apiKeyHelper: provider.apiKeyHelper && `cd && ${provider.apiKeyHelper}`,
    crossSessionInbound: 'refuse',
    autoMemoryEnabled: false,
    disableBundledSkills: true,
    includeGitInstructions: false,
    permissions: containment && fileToolLimits(containment.limits),
  };
}

/**
 * The sandbox binds commands alone. Deny rules cannot reopen a desk inside the hidden data folder; these settings can,
 * and Claude Code applies them through symlinks and to a search from a parent folder.
 */
function fileToolLimits({ hidden, readable }: Limits): Settings['permissions'] {
  const system = readdirSync('/')
    .map((name) => `/${name}`)
    .filter((path) => path !== '/proc' && path !== '/dev');
  return {
    blockFileToolReadsOutsideWorkingDirectories: true,
    blockReadsExemptPaths: [...system, ...readable],
    workingDirectoriesExclude: hidden,
  };
}

function sandboxOf({ writable, readOnly, hidden, readable, hosts }: Limits, provider: Provider): SandboxSettings {
  return {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: false,
    filesystem: {
      allowWrite: writable,
      denyWrite: readOnly,
      denyRead: hidden.filter((path) => !hidden.some((other) => other !== path && isWithin(other, path))),
      allowRead: readable,
    },
    network: { allowedDomains: hosts, allowLocalBinding: true },
    credentials: { envVars: provider.secretNames.map((name) => ({ name, mode: 'deny' })) },
  };
}
