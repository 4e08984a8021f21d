import type { HookCallback, Options, Settings } from '@anthropic-ai/claude-agent-sdk/core';
import type { Conversation, Gate } from './conversation.ts';
import { BLIP, type ToolCall } from './events.ts';
import { type Provider, programEnvironment } from './provider.ts';
import { serveTools } from './servers.ts';

export function optionsOf(conversation: Conversation): Options {
  const { cwd, provider, model, system, servers = {}, gate, inherited } = conversation;
  const served = serveTools(servers);
  return {
    cwd,
    model,
    env: {
      ...programEnvironment(conversation.env),
      ...served.env,
      ...provider.env,
      DISABLE_AUTOUPDATER: '1',
      // Only when it gives up does it pass on the provider's words.
      CLAUDE_CODE_MAX_RETRIES: String(BLIP.retries),
      // Claude Code runs outside the sandbox. Its git must not open a `.git` that a member can put commands into.
      GIT_DIR: '/dev/null',
    },
    resume: conversation.resume,
    persistSession: conversation.lasting ?? false,
    // Without one, Claude Code pays a model to make one up.
    title: 'teamlead',
    effort: conversation.effort,
    thinking: conversation.thinking === false ? { type: 'disabled' } : undefined,
    systemPrompt:
      'replace' in system
        ? system.replace
        : { type: 'preset', preset: 'claude_code', excludeDynamicSections: true, ...system },
    tools: conversation.builtInTools ?? [],
    toolAliases: conversation.aliases,
    mcpServers: { ...inherited?.servers, ...served.mcpServers },
    plugins: inherited?.plugin ? [{ type: 'local', path: inherited.plugin, skipMcpDiscovery: true }] : undefined,
    // True token counts come only with the stream's last events.
    includePartialMessages: true,
    // Otherwise `@path` in a prompt inlines that file, and `/clear` runs.
    verbatimPrompts: true,
    // A repository's own settings could run commands outside the sandbox.
    settingSources: [],
    strictMcpConfig: true,
    // Off the command line, which every process on the machine can read.
    settingsDelivery: 'initialize',
    mcpServersDelivery: 'initialize',
    settings: settingsOf(provider),
    permissionMode: 'default',
    allowedTools: gate ? undefined : Object.keys(servers).map((name) => `mcp__${name}`),
    hooks: {
      // A hook that throws lets the call through, unless told otherwise.
      ...(gate && { PreToolUse: [{ hooks: [screening(gate)], onFailure: 'block' }] }),
      PostToolUse: served.afterCall,
    },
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
    const decision =
      ruling === 'ask'
        ? ({ permissionDecision: 'ask' } as const)
        : ruling.allow
          ? ({ permissionDecision: 'allow', updatedInput: ruling.input } as const)
          : ({ permissionDecision: 'deny', permissionDecisionReason: ruling.reason } as const);
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
  };
}

function settingsOf(provider: Provider): Settings {
  return {
    ...provider.settings,
    crossSessionInbound: 'refuse',
    autoMemoryEnabled: false,
    disableBundledSkills: true,
    includeGitInstructions: false,
  };
}
