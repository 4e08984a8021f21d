import { isAbsolute, resolve } from 'node:path';
import { problemOf } from '../../core/errors.ts';
import type { EngineClient, Handlers, MemberLogs, Projects } from '../../core/ports.ts';
import { Hub } from '../../workers/bot/hub.ts';
import { createProjects } from '../../workspace/projects.ts';
import { fetchForTask } from '../../workspace/remotes/fetch.ts';
import { createTransferServer } from '../../workspace/transfer/server.ts';
import type { AppDeps } from '../deps.ts';
import { prepareForQueue } from './identity.ts';
import { readMachineName } from './machine-name.ts';

export interface Workers {
  hub: Hub;
  /** The name of the bot's own machine. */
  machineName: string;
  projects: Projects;
  /** Sends each job to its machine. */
  route(handlers: Handlers): Handlers;
}

/** Connects the bot to its queue. Throws `Rejected` if the password is wrong, or another bot is there. */
export async function takeWorkers(deps: AppDeps, engine: EngineClient, logs: MemberLogs): Promise<Workers> {
  const { settings, paths, clock, logger, lifetime } = deps;
  const self = prepareForQueue(paths, readMachineName());
  const url = String(settings.TEAMLEAD_QUEUE_URL);
  const transfer = createTransferServer(deps);
  const hub = new Hub({ url, self, engine, logs, transfer, parcels: paths.parcels, clock, logger });
  lifetime.onStop(() => hub[Symbol.asyncDispose]());
  await hub.open();
  return { hub, machineName: self.name, projects: forAnyMachine(createProjects(deps)), route };

  function route(handlers: Handlers): Handlers {
    const routed = hub.route(handlers);
    return {
      ...routed,
      async prepare(job, context) {
        // Only this machine has the project, and the owner's access to its remote.
        if (job.machine) await fetchForTask(deps, job, context);
        await routed.prepare(job, context);
      },
    };
  }
}

/** A variable or a folder that the bot's machine lacks may be a worker's. Each machine withholds its own secrets. */
function forAnyMachine(projects: Projects): Projects {
  return {
    ...projects,
    resolveFolder: (typed) =>
      projects.resolveFolder(typed).catch((error: unknown) => {
        if (problemOf(error, 'unknown-folder') && isAbsolute(typed)) return resolve(typed);
        throw error;
      }),
    verifyVariables(variables) {
      for (const variable of variables) {
        try {
          projects.verifyVariables([variable]);
        } catch (error) {
          if (!problemOf(error, 'unset-variable')) throw error;
        }
      }
    },
  };
}
