import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { phrase } from '../../language/phrasing.ts';
import { TERMINAL } from '../../language/terminal/index.ts';
import { WORDING } from '../../language/wording.ts';
import type { Places } from '../../sandbox/places.ts';
import type { Clock, Ledger } from '../../team/ports.ts';
import { resolveMember, resolveTeam } from '../../team/queries.ts';
import type { Language, StoredFile } from '../../team/records/values.ts';
import { type Refusal, Refused } from '../../team/refusals.ts';
import { within } from '../../team/typed.ts';
import type { Query } from './protocol.ts';
import { statusOf } from './status.ts';

export interface ControlContext {
  ledger: Ledger;
  places: Places;
  clock: Clock;
}

export async function answer(context: ControlContext, query: Query, language: Language): Promise<object> {
  try {
    if (query.ask === 'status') return statusOf(context.ledger.state(), context.clock.now());
    return query.ask === 'logs' ? logFiles(context, query) : await post(context, query);
  } catch (error) {
    if (error instanceof Refused) return { refused: explain(error.refusal, language) };
    throw error;
  }
}

function logFiles({ ledger, places }: ControlContext, query: Query & { ask: 'logs' }): { files: string[] } {
  const team = resolveTeam(ledger.state(), query.team);
  const members = query.member === undefined ? team.members : [resolveMember(team, query.member)];
  return { files: members.map(({ name }) => places.memberLog(team.name, name)) };
}

async function post({ ledger, places }: ControlContext, query: Query & { ask: 'notify' }): Promise<object> {
  const team = resolveTeam(ledger.state(), query.team);
  const folder = join(places.uploads, randomUUID());
  try {
    const files = query.file === undefined ? [] : [await keepCopy(query.file, folder)];
    return await ledger.submit({ type: 'script-posted', team: team.id, text: query.text, files });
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

/** In Discord's words, except where those speak of "this channel". */
function explain(refusal: Refusal, language: Language): string {
  if (refusal.code === 'no-team') return TERMINAL[language].control.noTeams;
  if (refusal.code === 'ambiguous-team') return TERMINAL[language].control.whichTeam(refusal.known);
  return phrase(WORDING[language].refusals, 'code', refusal);
}
