import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { Action } from '../../core/values.ts';
import type { JobFolders } from '../../system/paths.ts';
import type { ToolCall } from '../claude/events.ts';
import type { Consent, Gate } from '../claude/options.ts';
import { type Policy, type Ruling, ruleOn } from './policy.ts';
import { wordMessage } from './prompts/messages.ts';
import { explainRefusal } from './refusals.ts';
import type { RunChannel } from './run-channel.ts';

export interface MemberGate extends Gate {
  /** Holds until the ruling is met, by the mode or by the user. Gives the approved action too, if it needed one. */
  obtain(rule: () => Ruling): Promise<Consent & { action?: Action }>;
  /** Tells the engine that a call is over, if it was one that the user approved. */
  ended(callId: string): Promise<unknown>;
}

const nativeQuestions = z.object({
  questions: z
    .array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).default([]) }))
    .min(1),
});

/** `ready` holds calls back while what the member has spent so far is not yet stored. */
export function createGate(
  policy: Policy,
  channel: RunChannel,
  folders: JobFolders,
  ready: () => Promise<unknown>,
): MemberGate {
  const approved = new Map<string, Action>();

  async function obtain(rule: () => Ruling): Promise<Consent & { action?: Action }> {
    // Ruled afresh after each wait, since a link may have been moved meanwhile. The second round uses the grant up.
    for (let ruling = rule(); ; ruling = rule()) {
      if (ruling.is !== 'asked') return consentOf(ruling);
      const { action } = ruling;
      const { receipt, answer } = await channel.consult({ type: 'permission-needed', action });
      if (receipt.kind === 'allowed') return { allow: true, action };
      if (answer?.body.kind !== 'approved')
        return { allow: false, reason: answer ? wordMessage(answer, folders) : 'This run has ended.' };
    }
  }

  return {
    obtain,
    async screen(call) {
      await ready();
      const ruling = ruleOn(policy, call);
      if (ruling.is === 'asked') return ruling.unlessReadOnly ? 'unless-read-only' : 'ask';
      return ruling.is === 'allowed' ? { allow: true, input: asTeamQuestion(call) } : consentOf(ruling);
    },
    async ask(call) {
      const consent = await obtain(() => ruleOn(policy, call)).catch(
        (error) => ({ allow: false, reason: explainRefusal(error), action: undefined }) as const,
      );
      if (consent.action) approved.set(call.id, consent.action);
      return consent;
    },
    async ended(callId) {
      const action = approved.get(callId);
      approved.delete(callId);
      return action && channel.submit({ type: 'action-ended', action });
    },
  };
}

function consentOf(ruling: Exclude<Ruling, { is: 'asked' }>): Consent {
  return ruling.is === 'allowed' ? { allow: true } : { allow: false, reason: ruling.reason };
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
