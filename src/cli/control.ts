import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { askBot } from '../app/control/client.ts';
import {
  assignAnswer,
  logsAnswer,
  type MachineStatus,
  type Status,
  statusAnswer,
  type TeamStatus,
  takeAnswer,
} from '../app/control/protocol.ts';
import { language, wording } from '../app/terminal.ts';
import { headline } from '../core/parse-input.ts';
import { taskNumbers } from '../language/phrasing.ts';
import { WORDING } from '../language/wording.ts';
import { attempt } from '../system/errors.ts';
import { forShell } from './for-shell.ts';

const LONGEST_TEXT = 70;

/** Scripts read `--json`, so it keeps these names for the states that the code calls otherwise. */
const PUBLIC_STATES: Record<string, string> = {
  asking: 'waiting',
  executing: 'working',
  polling: 'watching',
  reviewing: 'checking',
  merging: 'gathering',
  failing: 'blocked',
};

const { board, taskStates, machines: machineWords } = WORDING[language].cards;
const { kinds } = WORDING[language].inbox;

export async function status({ json }: { json?: boolean }): Promise<void> {
  const answer = await askBot({ ask: 'status' }, statusAnswer);
  console.log(json ? JSON.stringify(answer, withPublicStates, 2) : describe(answer));
}

function describe({ teams, machines, sandbox, credentials, modelTrouble }: Status): string {
  const warnings = [
    !sandbox && board.warnings['no-sandbox'],
    !credentials && board.warnings['no-credentials'],
    modelTrouble && board.trouble[modelTrouble],
  ];
  return joinPresent(
    [
      ...(teams.length > 0 ? teams.map(describeTeam) : [wording.control.noTeams]),
      machines?.map(describeMachine).join('\n'),
      ...warnings,
    ],
    '\n\n',
  );
}

function describeMachine({ name, status, running, slots, heardAt }: MachineStatus): string {
  return joinPresent([
    name,
    status === 'up' ? machineWords.load(running, slots) : machineWords[status],
    heardAt !== undefined && `${machineWords.heard} ${new Date(heardAt).toLocaleString(language)}`,
  ]);
}

function describeTeam(team: TeamStatus): string {
  const project = team.project && `${team.project} (${team.base})`;
  const details = [
    team.state !== 'active' && board.states[team.state],
    ...team.tasks.map(describeTask),
    ...team.members.filter(({ task }) => task === undefined).map(({ name }) => joinPresent([name, board.idle])),
    team.waiting.length > 0 && wording.status.waiting,
    ...team.waiting.map(
      ({ kind, tasks, subject }) =>
        `  ${joinPresent([taskNumbers(tasks), kinds[kind], subject && printable(subject)])}`,
    ),
  ];
  const title = joinPresent([team.name, project, board.done(team.done), board.spend(team.spentUsd, team.budgetUsd)]);
  return joinPresent([title, ...details], '\n  ');
}

function describeTask({ number, title, member, state, step }: TeamStatus['tasks'][number]): string {
  return joinPresent([
    `#${number} ${printable(title)}`,
    member,
    taskStates[state],
    (state === 'working' || state === 'executing') && step && printable(step),
  ]);
}

/** A model wrote this, and a terminal obeys control characters. */
function printable(text: string): string {
  return headline(text.replace(/\p{Cc}/gu, ' '), LONGEST_TEXT);
}

function joinPresent(parts: (string | false | undefined)[], separator = ' · '): string {
  return parts.filter(Boolean).join(separator);
}

function withPublicStates(key: string, value: unknown): unknown {
  return key === 'state' ? (PUBLIC_STATES[String(value)] ?? value) : value;
}

const LOG_LINES = '40';

export async function logs(team: string, member: string | undefined, { follow }: { follow?: boolean }): Promise<void> {
  const { files } = await askBot({ ask: 'logs', team, member }, logsAnswer);
  const folder = dirname(files[0]);
  // The owner may have deleted a log. Create it empty, so that `tail` does not fail.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of files) appendFileSync(file, '', { mode: 0o600 });
  // `-F` follows a log through its rotation.
  const args = ['-n', LOG_LINES, ...(follow ? ['-F'] : []), '--', ...files.map((file) => basename(file))];
  // Imported here, so that `status` and `notify` start faster.
  const { execa } = await import('execa');
  process.exitCode = (await execa('tail', args, { cwd: folder, stdio: 'inherit', reject: false })).exitCode;
}

/** Returns once the bot has stored the post, and prints nothing, as a script would want. */
export async function notify(text: string, { team, file }: { team?: string; file?: string }): Promise<void> {
  if (file !== undefined && !attempt(() => statSync(file).isFile())) throw new Error(wording.control.notAFile(file));
  await askBot({ ask: 'notify', text, team, file: file && resolve(file) }, z.object({}));
}

export async function assign(text: string, options: { team?: string; member?: string; wip?: boolean }): Promise<void> {
  console.log((await askBot({ ask: 'assign', text, ...options }, assignAnswer)).sentences.join(' '));
}

const MOVED =
  'The user has taken this task over. Work in this folder with your own tools: the clone and the team tools are gone.';

export async function take(team: string, task: string): Promise<void> {
  const taken = await askBot({ ask: 'take', team, task }, takeAnswer);
  const { number, wasStopped, worker, repository, hasUncommitted, branch, conversation } = taken;
  const words = wording.take;
  const isStashing = branch && hasUncommitted;
  if (wasStopped) console.log(words.stopped(number));
  console.log(branch ? words.saved(number, branch) : words.nothingSaved(number));
  if (worker) console.log((worker.isAway ? words.workerAway : words.onWorker)(worker.name));
  const steps = [
    ['cd', repository],
    ...(isStashing ? [['git', 'stash', '--include-untracked', '--message', `before ${branch}`]] : []),
    ...(branch ? [['git', 'switch', branch]] : []),
    // A fork leaves the conversation as it is, in case the task is retried.
    ...(conversation ? [['claude', '--resume', conversation, '--fork-session', '--append-system-prompt', MOVED]] : []),
  ];
  const command = steps.map((step) => step.map(forShell).join(' ')).join(' && ');
  if (steps.length > 1) console.log(`${isStashing ? words.stashAndCarryOn : words.carryOn}\n  ${command}`);
}
