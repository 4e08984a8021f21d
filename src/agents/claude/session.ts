import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { type Query, query, type SDKUserMessage, type SpawnedProcess } from '@anthropic-ai/claude-agent-sdk/core';
import { readBounded } from '../../system/bounded-output.ts';
import { spawnGuarded } from '../../system/guard.ts';
import type { Conversation } from './conversation.ts';
import { type ClaudeEvent, translate } from './events.ts';
import { createMeter } from './meter.ts';
import { optionsOf } from './options.ts';

export interface Session {
  /** Gives the id that `taken-up` will name. In mid-turn, the message goes in beside the next tool result. */
  say(text: string): string;
  /** Resolves if the process is still answering. */
  ping(): Promise<unknown>;
  /** Ends the process and all that it started. */
  end(): Promise<void>;
}

export interface Listener {
  onEvent(event: ClaudeEvent): void;
  /** Any sign of life, each piece of a streamed response included. */
  onActivity?(): void;
}

/** Kept once the SDK has found it, since each search takes a diagnostic report, which blocks the process. */
let executable: string | undefined;

/** Starts Claude Code. After `end`, only what it cost is still reported. */
export function startSession(conversation: Conversation, { onEvent, onActivity }: Listener): Session {
  const input = new PassThrough({ objectMode: true });
  let child: { end(): Promise<void>; stderr: Promise<string> } | undefined;
  let isEnding = false;
  let hasCrashed = false;

  const stream = query({
    prompt: input,
    options: {
      ...optionsOf(conversation),
      pathToClaudeCodeExecutable: executable,
      spawnClaudeCodeProcess({ command, args, env }): SpawnedProcess {
        executable = command;
        const { process, end } = spawnGuarded(command, args, {
          cwd: conversation.cwd,
          env,
        });
        child = { end, stderr: readBounded(process.stderr) };
        return process.nodeChildProcess as SpawnedProcess;
      },
    },
  });
  const meter = createMeter({
    readTotal: () => totalUsd(stream),
    isResumed: !!conversation.resume,
    hasCrashed: () => hasCrashed,
    onEvent,
  });

  async function listen(): Promise<void> {
    // Claude Code tells of one failure in several messages, of which the first says most.
    let isInTrouble = false;
    for await (const message of stream) {
      onActivity?.();
      if (message.type === 'result' && message.subtype === 'success') meter.turnEnded(message.total_cost_usd);
      for (const event of translate(message)) {
        if (event.type === 'responded') meter.responded();
        if (isInTrouble && (event.type === 'trouble' || event.type === 'refused')) continue;
        isInTrouble = event.type === 'trouble';
        if (!isEnding) onEvent(event);
      }
    }
    throw new Error('Claude Code exited');
  }
  void listen().catch(async (error: Error) => {
    hasCrashed = true;
    await child?.end();
    const lastLine = (await child?.stderr)?.trim().split('\n').at(-1);
    if (!isEnding) onEvent({ type: 'crashed', detail: [error.message, lastLine].filter(Boolean).join(': ') });
  });

  return {
    say(text) {
      const uuid = randomUUID();
      input.write({
        type: 'user',
        uuid,
        message: { role: 'user', content: text },
        parent_tool_use_id: null,
      } satisfies SDKUserMessage);
      return uuid;
    },
    ping: () => totalUsd(stream),
    async end() {
      isEnding = true;
      await meter.close();
      // The process goes first. If its input closed first, it would tell the model that a held call had failed.
      await child?.end();
      input.end();
      stream.close();
    },
  };
}

/** Only Claude Code knows the prices, and only this call gives dollars in mid-turn. */
async function totalUsd(stream: Query): Promise<number> {
  const usage = await stream.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({ skipBehaviors: true });
  return usage.session.total_cost_usd;
}
