import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { transcriptFolder } from '../../agents/claude/provider.ts';
import { refuse } from '../../core/errors.ts';
import { readTaskNumber } from '../../core/parse-input.ts';
import type { State } from '../../core/state.ts';
import { taskId } from '../../core/tasks/queries.ts';
import { isFinished } from '../../core/tasks/record.ts';
import { resolveTeam } from '../../core/teams/queries.ts';
import type { Language } from '../../core/values.ts';
import { WORDING } from '../../language/wording.ts';
import type { ControlContext } from './context.ts';
import type { Query, Taken } from './protocol.ts';
// Only the owner can open the socket, and a team's creator is who hears of what is done through it.

export async function assign(
  { engine, projects }: ControlContext,
  { text, member, wip, ...query }: Query & { ask: 'assign' },
  language: Language,
): Promise<{ sentences: string[] }> {
  const team = resolveTeam(engine.state(), query.team);
  const snapshot = wip ? await projects.snapshot(team) : undefined;
  const order = { team: team.id, text, member, files: [], after: [], planFirst: false, wip: snapshot };
  const receipt = await engine.submit({ type: 'assign', ...order, by: team.creator });
  const { replies } = WORDING[language];
  if (receipt.kind !== 'assigned') return { sentences: [] };
  return {
    sentences: [
      replies.assigned(receipt.number, receipt.member),
      ...(receipt.delay ? [replies.delays[receipt.delay]] : []),
    ],
  };
}

/** Answers once the task's work is on its branch, and its conversation has ended. */
export async function take(
  { engine, projects, provider, paths }: ControlContext,
  query: Query & { ask: 'take' },
): Promise<Taken> {
  const team = resolveTeam(engine.state(), query.team);
  const number = readTaskNumber(query.task);
  const id = taskId(team.id, number);
  const open = engine.state().tasks[id];
  const wasStopped = !!open && !isFinished(open);
  if (wasStopped) await engine.submit({ type: 'cancel', task: id, by: team.creator });
  const isAway = ({ machines }: State, machine?: string): boolean => !!machine && machines[machine]?.status !== 'up';
  await engine.until((state) => {
    const task = state.tasks[id];
    return !task || !isFinished(task) || isAway(state, task.machine);
  });

  const { git, conversation, machine } =
    (await engine.find('tasks', id)) ?? refuse({ code: 'unknown-task', typed: query.task });
  const repository = team.project?.path ?? paths.ownRepository(team.id);
  const branches = git.branch ? await projects.branches(repository) : [];
  const { workspace } = paths.job(id);
  const file = join(transcriptFolder(provider, workspace), `${conversation.session}.jsonl`);
  return {
    number,
    wasStopped,
    worker: machine ? { name: machine, isAway: isAway(engine.state(), machine) } : undefined,
    repository,
    hasUncommitted: await projects.hasUncommitted(team),
    // Newer work is on a spare branch if the user had the task's own in use. They are listed newest first.
    branch: branches.find((name) => name.replace(/(-latest)+$/, '') === git.branch),
    conversation: !machine && existsSync(file) ? file : undefined,
  };
}
