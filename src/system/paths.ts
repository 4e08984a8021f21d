import { dirname, join } from 'node:path';
import { realPath } from './real-path.ts';

/** The folders of one task, plan or merge. */
export interface JobFolders {
  root: string;
  /** The clone. */
  workspace: string;
  /** Attachments, which the member can read but not change. */
  inbox: string;
  tmp: string;
}

export interface Roots {
  data: string;
  projects?: string | undefined;
  envFile: string;
  home: string;
  /** Paths to hide from members, beyond the usual ones. */
  secrets?: string[] | undefined;
}

export interface Paths extends Roots {
  database: string;
  socket: string;
  /** Files that users attach. */
  uploads: string;
  /** Files on their way to or from another machine. */
  parcels: string;
  /** The parent of all jobs' folders. */
  work: string;
  artifacts(taskId: string): string;
  /** What a task left in its clone, and no commit holds. */
  kept(taskId: string): string;
  ownRepository(teamId: string): string;
  job(id: string): JobFolders;
  memberLog(teamName: string, memberName: string): string;
}

/** The one owner of the disk layout. It creates nothing, and gives real paths, since limits are compared as text. */
export function createPaths(roots: Roots): Paths {
  const data = realPath(roots.data);
  const home = realPath(roots.home);
  const work = join(data, 'work');
  return {
    data,
    home,
    work,
    projects: roots.projects === undefined ? undefined : realPath(roots.projects),
    secrets: roots.secrets,
    envFile: realPath(roots.envFile),
    database: join(data, 'teamlead.db'),
    socket: join(data, 'control.sock'),
    uploads: join(data, 'uploads'),
    parcels: join(data, 'parcels'),
    artifacts: (taskId) => join(data, 'artifacts', fileName(taskId)),
    kept: (taskId) => join(data, 'kept', fileName(taskId)),
    ownRepository: (teamId) => join(data, 'repositories', fileName(teamId)),
    job(id) {
      const root = join(work, fileName(id));
      return { root, workspace: join(root, 'workspace'), inbox: join(root, 'inbox'), tmp: join(root, 'tmp') };
    },
    memberLog: (teamName, memberName) =>
      join(home, '.claude', 'teams', fileName(teamName), 'logs', `${fileName(memberName)}.log`),
  };
}

/** A worker's data folder lies in that of a bot with the same settings, whose files are hidden from its members too. */
export function createWorkerPaths(bot: Paths): Paths {
  const parents = [bot.artifacts('task'), bot.kept('task'), bot.ownRepository('team')].map((path) => dirname(path));
  const hidden = [bot.database, `${bot.database}-wal`, bot.socket, bot.uploads, bot.parcels, bot.work, ...parents];
  return createPaths({ ...bot, data: join(bot.data, 'worker'), secrets: [...(bot.secrets ?? []), ...hidden] });
}

/** Keeps names in any script readable and distinct, and lets none climb out of its folder. */
function fileName(name: string): string {
  return name.replace(/^\.|[%/\\\p{Cc}]/gu, (unsafe) => `%${unsafe.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
