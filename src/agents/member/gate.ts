import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { RunReport } from '../../core/runs/record.ts';
import type { Action, PermissionMode } from '../../core/values.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import type { Gate, ToolReply } from '../claude/conversation.ts';
import type { ToolCall } from '../claude/events.ts';
import { explainRefusal, wordMessage } from './prompts/messages.ts';
import type { RunChannel } from './run-channel.ts';

/** `reply` is what the call answers with: the user's refusal, or the result of an action that the bot has run for it. */
export type Permit = { isAllowed: true } | { isAllowed: false; reply: ToolReply };

type Request = Omit<Extract<RunReport, { type: 'permission-needed' }>, 'type'>;

export interface MemberGate extends Gate {
  /** Holds until a grant, a standing approval or the user has decided. */
  obtain(request: Request): Promise<Permit>;
  /** Tells the engine that a call is over, if it was one that the user approved. */
  ended(callId: string): Promise<unknown>;
}

export interface GateDeps {
  channel: RunChannel;
  spec: SandboxSpec;
  mode: PermissionMode;
  /** Until the user approves the member's plan. */
  isPlanning: boolean;
  /** Holds calls back while what the member has spent so far is not yet stored. */
  ready(): Promise<unknown>;
}

export const PLAN_FIRST_REFUSAL = 'Nothing may be changed until the user approves your plan. Call `propose`.';

/** The bot's own tools ask for consent themselves. */
const NEEDS_NO_SCREENING = /^(WebSearch|Skill|mcp__(team|workspace)__\w+)$/;

const fetched = z.object({ url: z.url() });

const nativeQuestions = z.object({
  questions: z
    .array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).default([]) }))
    .min(1),
});

export function createGate({ channel, spec, mode, isPlanning, ready }: GateDeps): MemberGate {
  const approved = new Map<string, Action>();

  async function obtain(request: Request): Promise<Permit> {
    const { receipt, answer } = await channel.consult({ type: 'permission-needed', ...request });
    if (receipt.kind === 'allowed') return { isAllowed: true };
    // Asking again uses the grant up.
    if (answer?.body.kind === 'approved') return obtain(request);
    if (answer?.body.kind === 'executed') return { isAllowed: false, reply: { text: answer.body.output } };
    const text = answer ? wordMessage(answer, spec.folders) : 'This run has ended.';
    return { isAllowed: false, reply: { text, isError: true } };
  }

  return {
    obtain,
    async screen(call) {
      await ready();
      if (NEEDS_NO_SCREENING.test(call.name)) return { allow: true, input: asTeamQuestion(call) };
      const isFetch = call.name === 'WebFetch';
      if (isPlanning && !isFetch) return { allow: false, reason: PLAN_FIRST_REFUSAL };
      const isPackageHost = isFetch && spec.network.packageHosts.includes(new URL(fetched.parse(call.input).url).host);
      return mode === 'bypass' || isPackageHost ? { allow: true } : 'ask';
    },
    async ask(call) {
      try {
        const action = actionOf(call);
        const permit = await obtain({ action });
        if (!permit.isAllowed) return { allow: false, reason: permit.reply.text };
        approved.set(call.id, action);
        return { allow: true };
      } catch (error) {
        return { allow: false, reason: explainRefusal(error) };
      }
    },
    async ended(callId) {
      const action = approved.get(callId);
      approved.delete(callId);
      return action && channel.submit({ type: 'action-ended', action });
    },
  };
}

/** Keys are sorted, so that the same call always makes the same action. */
export function canonical(input: object): string {
  return JSON.stringify(input, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

function actionOf({ name, input }: ToolCall): Action {
  if (name !== 'WebFetch') return { kind: 'tool', tool: name, input: canonical(input) };
  const { url } = fetched.parse(input);
  return { kind: 'fetch', host: new URL(url).hostname, url };
}

/** Claude Code's own question tool is an alias of `ask`, and arrives with input in its own shape. */
function asTeamQuestion({ name, input }: ToolCall): ToolCall['input'] | undefined {
  const questions = name === 'mcp__team__ask' ? nativeQuestions.safeParse(input).data?.questions : undefined;
  if (!questions) return undefined;
  const asked = questions.map(({ question, options }) => ({ question, options: options.map(({ label }) => label) }));
  const [only] = asked;
  if (only && asked.length === 1 && only.options.length <= LIMITS.questionOptions) return only;
  return {
    question: asked
      .map(({ question, options }, index) => `${index + 1}. ${question} (${options.join(' / ')})`)
      .join('\n'),
  };
}
