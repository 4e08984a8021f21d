import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { z } from 'zod';
import { describeAction } from '../../core/decisions/scopes.ts';
import { LIMITS, MINUTE, SECOND } from '../../core/limits.ts';
import type { Opening } from '../../core/values.ts';
import { whyClosed } from '../../sandbox/closed-paths.ts';
import { accessTo } from '../../sandbox/file-system.ts';
import { realPath } from '../../system/real-path.ts';
import { defineTool, type Tool, type ToolReply } from '../claude/conversation.ts';
import type { AgentDeps } from '../deps.ts';
import { withErrorReplies } from '../tools/workspace.ts';
import { keepArtifacts } from './artifacts.ts';
import { explainRefusal, wordMessage } from './prompts/messages.ts';
import type { Command } from './task-sandbox.ts';
import { neverAnswer, runsUnasked, type Toolbox } from './workspace-tools.ts';

const SHORTEST_POLL_SECONDS = 1;

/** The `team` server: a member's only way to reach anyone. */
export function teamTools(toolbox: Toolbox): Tool[] {
  const { context, channel, sandbox } = toolbox;
  const tools = [report, ask, send, wait, access, board, ...(context.current().task.planFirst ? [propose] : [])];
  return tools
    .map((make) => withErrorReplies(make(toolbox), explainRefusal))
    .map((tool) => ({
      ...tool,
      async run(input): Promise<ToolReply> {
        // What the rules make of a call depends on which messages are unread and which jobs are running.
        await Promise.all([channel.confirm(), sandbox.recordJobs()]);
        return tool.run(input);
      },
    }));
}

function report({ deps, context, sandbox, channel, conclude }: Toolbox): Tool {
  let window = { since: 0, count: 0 };
  return defineTool({
    name: 'report',
    description:
      'Report to the lead. progress: a one-line note at a real milestone. done, blocked (you need something) and failed end your turn: lead with the result, then what you verified and what is left.',
    input: {
      status: z.enum(['progress', 'done', 'blocked', 'failed']),
      summary: z.string(),
      artifacts: z
        .array(z.string())
        .optional()
        .describe(
          'Files, such as screenshots, or URLs for the user to see. They are not committed, so keep such files in /tmp',
        ),
      include: z
        .array(z.string())
        .optional()
        .describe('Paths to commit though they are ignored, very large or artifacts'),
      commit_message: z.string().optional().describe('For all the work that you did not commit yourself'),
    },
    async run({ status, artifacts = [], include = [], commit_message, ...input }) {
      const summary = deps.secrets.mask(input.summary);
      if (status !== 'progress') {
        const { workspace } = sandbox.spec.folders;
        const paths = { artifacts: inWorkspace(workspace, artifacts), insisted: inWorkspace(workspace, include) };
        const kept = await keepArtifacts(artifacts, sandbox, deps.paths.artifacts(context.current().task.id));
        const commitMessage = commit_message && deps.secrets.mask(commit_message).slice(0, LIMITS.reportLength);
        return conclude({ type: 'reported', status, summary, artifacts: kept, paths, commitMessage });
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

/** As git names them. Whatever lies elsewhere is left out. */
function inWorkspace(workspace: string, typed: string[]): string[] {
  const paths = typed.map((path) => relative(workspace, resolve(workspace, path)));
  return paths.filter(
    (path) => path !== '' && path.length <= LIMITS.noteLength && !/^\.\.(\/|$)|(^|\/)\.git(\/|$)/i.test(path),
  );
}

function ask({ deps, sandbox, channel }: Toolbox): Tool {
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
      return answer
        ? { text: wordMessage(answer, sandbox.spec.folders) }
        : { text: 'This run has ended.', isError: true };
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

function wait(toolbox: Toolbox): Tool {
  const { channel, gate, sandbox, conclude } = toolbox;
  return defineTool({
    name: 'wait',
    description:
      "Sleep at no cost until a command exits 0, as for a long job here or elsewhere. Your turn ends and background jobs go on. The command is run at each interval in a new shell, at the workspace's root and without your exported variables, and you are resumed with its output.",
    input: {
      command: z.string(),
      every_seconds: z.number().positive(),
      timeout_minutes: z.number().positive().max(LIMITS.waitMinutes),
      outside_sandbox: z.boolean().optional().describe('As for ssh; needs approval'),
    },
    async run({ command, every_seconds, timeout_minutes, outside_sandbox = false }) {
      const timing = {
        everyMs: Math.max(every_seconds, SHORTEST_POLL_SECONDS) * SECOND,
        timeoutMs: timeout_minutes * MINUTE,
      };
      const sandboxed = sandbox.spec.confined && !outside_sandbox;
      const action: Command = { kind: 'command', command, sandboxed, polled: true };
      if (!runsUnasked(toolbox, action, outside_sandbox)) {
        const permit = await gate.obtain({ action, timing });
        if (!permit.isAllowed) return permit.reply;
        // The approval passes to the wait, which outlives this run.
        await channel.submit({ type: 'action-ended', action });
      }
      return conclude({ type: 'wait-started', command, sandboxed, timing });
    },
  });
}

function access({ deps, context, gate, sandbox }: Toolbox): Tool {
  return defineTool({
    name: 'access',
    description:
      'Ask the user to open something to your sandbox: a port of their machine, a folder to read, or a host.',
    input: {
      port: z.int().min(1).max(65_535).optional(),
      path: z.string().optional(),
      host: z.string().optional(),
      why: z.string(),
    },
    async run({ port, path, host, why }) {
      const wanted: Opening[] = [];
      if (port !== undefined) wanted.push({ kind: 'port', port });
      if (host !== undefined) wanted.push({ kind: 'host', host: hostnameOf(host) });
      // Last, since opening a folder ends this run.
      if (path !== undefined) wanted.push({ kind: 'read', path: folderToOpen(deps, path) });
      if (wanted.length === 0) throw new Error('Name a port, a path or a host.');
      for (const action of wanted) {
        if (action.kind === 'read' && ['read', 'write'].includes(accessTo(sandbox.spec.rules, action.path))) continue;
        const permit = await gate.obtain({ action, why: deps.secrets.mask(why) });
        if (!permit.isAllowed) return permit.reply;
        if (context.signal.aborted) return neverAnswer();
      }
      return { text: `You can now ${wanted.map(describeAction).join(', and ')}.` };
    },
  });
}

function hostnameOf(typed: string): string {
  const hostname = URL.parse(typed.includes('://') ? typed : `http://${typed}`)?.hostname;
  if (!hostname || hostname.includes('*')) throw new Error(`${typed} is not the name of one host.`);
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname))
    throw new Error('For a service on this machine, ask for its port.');
  return hostname;
}

function folderToOpen(deps: AgentDeps, typed: string): string {
  const absolute = typed.replace(/^~(?=\/|$)/, () => deps.paths.home);
  if (!isAbsolute(absolute)) throw new Error('Give the absolute path.');
  const path = realPath(absolute);
  if (whyClosed(deps, path))
    throw new Error(`${typed} is or holds something that no approval opens. Ask for a narrower folder.`);
  if (!existsSync(path)) throw new Error(`${typed} does not exist.`);
  return path;
}

function board({ deps, context }: Toolbox): Tool {
  return defineTool({
    name: 'board',
    description: "The team's members and tasks.",
    input: {},
    run: async () => ({ text: await deps.board(context.current().team) }),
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
