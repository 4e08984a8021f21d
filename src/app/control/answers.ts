import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Problem, UserError } from '../../core/errors.ts';
import { noteMergesByHand } from '../../core/outcomes/catch-up.ts';
import { within } from '../../core/parse-input.ts';
import { resolveMember, resolveTeam } from '../../core/teams/queries.ts';
import type { Language, StoredFile } from '../../core/values.ts';
import { describeProblem, TERMINAL, WORDING } from '../../language/wording.ts';
import type { ControlContext } from './context.ts';
import type { Query } from './protocol.ts';
import { statusOf } from './status.ts';
import { assign, take } from './tasks.ts';

export async function answer(context: ControlContext, query: Query, language: Language): Promise<object> {
  try {
    switch (query.ask) {
      case 'status':
        await noteMergesByHand(context.engine, context.projects);
        return statusOf(context.engine.state(), context.clock.now(), context.lastHeard);
      case 'logs':
        return logFiles(context, query);
      case 'notify':
        return await post(context, query);
      case 'assign':
        return await assign(context, query, language);
      case 'take':
        return await take(context, query);
    }
  } catch (error) {
    if (error instanceof UserError) return { refused: explain(error.problem, language) };
    throw error;
  }
}

function logFiles({ engine, paths }: ControlContext, query: Query & { ask: 'logs' }): { files: string[] } {
  const team = resolveTeam(engine.state(), query.team);
  const members = query.member === undefined ? team.members : [resolveMember(team, query.member)];
  return { files: members.map(({ name }) => paths.memberLog(team.name, name)) };
}

async function post({ engine, paths }: ControlContext, query: Query & { ask: 'notify' }): Promise<object> {
  const team = resolveTeam(engine.state(), query.team);
  const folder = join(paths.uploads, randomUUID());
  try {
    const files = query.file === undefined ? [] : [await keepCopy(query.file, folder)];
    return await engine.submit({ type: 'script-posted', team: team.id, text: query.text, files });
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

/** A script may delete its file as soon as `notify` returns, which can be long before Discord takes the post. */
async function keepCopy(original: string, folder: string): Promise<StoredFile> {
  const { size: bytes } = await stat(original);
  within('attachmentBytes', bytes);
  const name = basename(original);
  const path = join(folder, name);
  await mkdir(folder, { recursive: true });
  await copyFile(original, path);
  return { name, path, bytes };
}

/** Uses the wording for Discord, except where that mentions "this channel". */
function explain(problem: Problem, language: Language): string {
  if (problem.code === 'no-team') return TERMINAL[language].control.noTeams;
  if (problem.code === 'ambiguous-team') return TERMINAL[language].control.whichTeam(problem.known);
  return describeProblem(problem, WORDING[language]);
}
