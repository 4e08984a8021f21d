import { z } from 'zod';
import { LIMITS, MINUTE, SECOND } from '../../core/limits.ts';
import type { JobOf } from '../../core/ports.ts';
import type { RunReport } from '../../core/runs/record.ts';
import { boardText } from '../../core/teams/board-text.ts';
import type { JobFolders } from '../../system/paths.ts';
import { defineTool, type Tool, type ToolReply } from '../claude/tools.ts';
import type { AgentDeps } from '../deps.ts';
import { keepArtifacts } from './artifacts.ts';
import type { MemberGate } from './gate.ts';
import { type Policy, type Ruling, ruleOnCommand } from './policy.ts';
import { wordMessage } from './prompts/messages.ts';
import { explainRefusal } from './refusals.ts';
import type { RunChannel } from './run-channel.ts';

export interface Toolbox {
  deps: AgentDeps;
  job: JobOf<'run'>;
  folders: JobFolders;
  channel: RunChannel;
  gate: MemberGate;
  policy: Policy;
  /** Submits an event that ends the run, and lets the turn close before the process is ended. */
  conclude(event: RunReport): Promise<ToolReply>;
}

const SHORTEST_POLL_SECONDS = 1;

/** The `team` server: a member's only way to reach anyone. */
export function teamTools(toolbox: Toolbox): Tool[] {
  const tools = [report, ask, send, wait, board, ...(toolbox.policy.readOnly ? [propose] : [])];
  return tools
    .map((make) => make(toolbox))
    .map((tool) => ({
      ...tool,
      async run(input): Promise<ToolReply> {
        // The engine refuses a final report while it believes that a message is unread.
        await toolbox.channel.confirm();
        return tool.run(input).catch((error) => ({ text: explainRefusal(error), isError: true }));
      },
    }));
}

function report({ deps, job, folders, channel, conclude }: Toolbox): Tool {
  let window = { since: 0, count: 0 };
  return defineTool({
    name: 'report',
    description:
      'Report to the lead. progress: a one-line note at a real milestone. done, blocked (you need something) and failed end your turn: lead with the result, then what you verified and what is left.',
    input: {
      status: z.enum(['progress', 'done', 'blocked', 'failed']),
      summary: z.string(),
      artifacts: z.array(z.string()).optional().describe('Workspace files or URLs for the user to see'),
    },
    async run({ status, artifacts = [], ...input }) {
      const summary = deps.secrets.mask(input.summary);
      if (status !== 'progress') {
        const kept = await keepArtifacts(artifacts, folders.workspace, deps.paths.artifacts(job.task.id));
        return conclude({ type: 'reported', status, summary, artifacts: kept });
      }
      const now = deps.clock.now();
      if (now - window.since >= MINUTE) window = { since: now, count: 0 };
      if (++window.count > LIMITS.reportsPerMinute)
        return { text: 'Too many reports. Report only at milestones.', isError: true };
      await channel.submit({ type: 'reported', status, summary, artifacts: [] });
      return { text: artifacts.length > 0 ? 'Noted. Artifacts count only in your final report.' : 'Noted.' };
    },
  });
}

function ask({ deps, folders, channel }: Toolbox): Tool {
  return defineTool({
    name: 'ask',
    description:
      'Ask the lead, who passes it to the user if need be, and wait for the answer. Make the question stand alone.',
    input: { question: z.string(), options: z.array(z.string()).max(LIMITS.questionOptions).optional() },
    async run({ question, options = [] }) {
      const { mask } = deps.secrets;
      const { answer } = await channel.consult({
        type: 'questioned',
        question: mask(question),
        options: options.map(mask),
      });
      return answer ? { text: wordMessage(answer, folders) } : { text: 'This run has ended.', isError: true };
    },
  });
}

function send({ deps, channel }: Toolbox): Tool {
  return defineTool({
    name: 'send',
    description: 'Tell a teammate something that changes their work. No thanks or acknowledgements.',
    input: { to: z.string(), message: z.string() },
    async run({ to, message }) {
      const receipt = await channel.submit({ type: 'sent', to, text: deps.secrets.mask(message) });
      if (receipt.kind !== 'sent')
        return { text: 'Not sent: you have used up your messages. Finish your task and report.', isError: true };
      const when =
        receipt.delivery === 'next-step'
          ? 'will read it at their next step'
          : 'is idle, and will read it in their next brief';
      return { text: `${receipt.to} ${when}.` };
    },
  });
}

function wait({ channel, gate, policy, conclude }: Toolbox): Tool {
  return defineTool({
    name: 'wait',
    description:
      'Sleep at no cost until a command exits 0. Your turn and your background processes end; the command is run for you at each interval, and you are resumed with its output.',
    input: {
      command: z.string(),
      every_seconds: z.number().positive(),
      timeout_minutes: z.number().positive().max(LIMITS.waitMinutes),
      outside_sandbox: z.boolean().optional().describe('As for ssh; needs approval'),
    },
    async run({ command, every_seconds, timeout_minutes, outside_sandbox = false }) {
      const consent = await gate.obtain((): Ruling => {
        const ruling = ruleOnCommand(policy, command, outside_sandbox);
        return ruling.is === 'asked' && ruling.action.kind === 'command'
          ? { is: 'asked', action: { ...ruling.action, polled: true } }
          : ruling;
      });
      if (!consent.allow) return { text: consent.reason, isError: true };
      // The approval passes to the wait, which is meant to outlive this run.
      if (consent.action) await channel.submit({ type: 'action-ended', action: consent.action });
      const everyMs = Math.max(every_seconds, SHORTEST_POLL_SECONDS) * SECOND;
      const sandboxed = policy.sandboxed && !outside_sandbox;
      return conclude({ type: 'wait-started', command, sandboxed, everyMs, timeoutMs: timeout_minutes * MINUTE });
    },
  });
}

function board({ deps: { engine }, job }: Toolbox): Tool {
  return defineTool({
    name: 'board',
    description: "The team's members and tasks.",
    input: {},
    run: async () => ({ text: boardText(engine.state(), engine.state().teams[job.team.id] ?? job.team) }),
  });
}

function propose({ deps, conclude }: Toolbox): Tool {
  return defineTool({
    name: 'propose',
    description: 'Put your plan to the user. Ends your turn.',
    input: { plan: z.string() },
    run: ({ plan }) => conclude({ type: 'plan-proposed', plan: deps.secrets.mask(plan) }),
  });
}
