import { existsSync } from 'node:fs';
import { UserError } from '../../core/errors.ts';
import type { Parcel, TransferServer } from '../../core/machines/ports.ts';
import { originOf } from '../clone.ts';
import { repositoryOf, type WorkspaceContext } from '../repository.ts';
import { filtersOf } from '../saving/filters.ts';
import { admit } from './bot/admit.ts';
import { describe } from './bot/describe.ts';
import { receiveArtifact, receiveKept, receiveLarge } from './bot/receive-files.ts';
import { filter, save, sign } from './bot/receive-work.ts';
import { archiveCopy, packPartial, packSubmodule } from './bot/supply.ts';
import { packHistory } from './packs.ts';
import { asRemoteJob, attachmentsOf, type RemoteJob, type Request, request, taskIdOf } from './protocol.ts';
import { inTurn } from './turns.ts';

type Answer = Awaited<ReturnType<TransferServer['answer']>>;

export function createTransferServer(context: WorkspaceContext): TransferServer {
  return {
    async answer(job, parcel) {
      try {
        const { data, ...file } = await answer(context, asRemoteJob(job), request.parse(parcel.data), parcel);
        return { data: { answer: data }, ...file };
      } catch (error) {
        // As facts, so that the job's failure is worded as it is on the bot.
        if (error instanceof UserError) return { data: { problem: error.problem } };
        throw error;
      }
    },
    admit: async (job, event) => admit(context, asRemoteJob(job), event),
  };
}

async function answer(context: WorkspaceContext, job: RemoteJob, asked: Request, parcel: Parcel): Promise<Answer> {
  const { team } = job;
  switch (asked.type) {
    case 'describe':
      return { data: await describe(await originOf(context, team), job, asked) };
    case 'get-objects':
      return made(await packHistory(context, (await repositoryOf(context, team)).git, asked.want, asked.have));
    case 'get-partial':
      return made(await packPartial(await originOf(context, team), asked.commit));
    case 'get-submodule':
      return made(await packSubmodule(await originOf(context, team), asked));
    case 'get-copy':
      return made(await archiveCopy(await originOf(context, team), asked.path));
    case 'get-attachment':
      if (!attachmentsOf(job).some(({ path }) => path === asked.path))
        throw new Error('The job has no such attachment.');
      return { data: null, file: existsSync(asked.path) ? asked.path : undefined };
    case 'get-filters':
      return { data: [...(await filtersOf((await repositoryOf(context, team)).git, asked.paths))] };
    case 'filter':
      return { ...(await filter(await originOf(context, team), asked.path, fileOf(parcel))), isTemporary: true };
    case 'sign':
      return { ...(await sign(await originOf(context, team), job, asked.commit, fileOf(parcel))), isTemporary: true };
    case 'save':
      // A checkpoint that its run has stopped waiting for must not land on top of the next job's save.
      return {
        data: await inTurn(taskIdOf(job), async () => save(await originOf(context, team), job, asked, fileOf(parcel))),
      };
    case 'put-large':
      return { data: await receiveLarge(await originOf(context, team), fileOf(parcel)) };
    case 'put-artifact':
      return { data: await receiveArtifact(context, job, asked.name, fileOf(parcel)) };
    case 'put-kept':
      return { data: await receiveKept(context, job, asked.path, fileOf(parcel)) };
  }
}

function made(file: string | undefined): Answer {
  return { data: null, file, isTemporary: true };
}

function fileOf({ file }: Parcel): string {
  if (!file) throw new Error('The request came without its file.');
  return file;
}
