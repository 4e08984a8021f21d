import { askBot } from '../../app/control/client.ts';
import { type Status, statusAnswer, type TeamStatus } from '../../app/control/protocol.ts';
import { language, words } from '../../app/words.ts';
import { headline } from '../../core/parse-input.ts';
import { WORDING } from '../../language/wording.ts';

const LONGEST_TEXT = 70;

/** Scripts read `--json`, so its names do not follow the code's. */
const PUBLIC_STATES: Record<string, string> = { asking: 'waiting', polling: 'watching', merging: 'gathering' };

const { board, taskStates } = WORDING[language].cards;

export async function status({ json }: { json?: boolean }): Promise<void> {
  const answer = await askBot({ ask: 'status' }, statusAnswer);
  console.log(json ? JSON.stringify(answer, withPublicStates, 2) : describe(answer));
}

function describe({ teams, sandbox, credentials, modelTrouble }: Status): string {
  const warnings = [
    !sandbox && board.warnings['no-sandbox'],
    !credentials && board.warnings['no-credentials'],
    modelTrouble && board.trouble[modelTrouble],
  ];
  return joined([...(teams.length > 0 ? teams.map(describeTeam) : [words.control.noTeams]), ...warnings], '\n\n');
}

function describeTeam(team: TeamStatus): string {
  const project = team.project && `${team.project} (${team.base})`;
  const details = [
    team.state !== 'active' && board.states[team.state],
    ...team.tasks.map(describeTask),
    ...team.members.filter(({ task }) => task === undefined).map(({ name }) => joined([name, board.idle])),
    team.decisions.length > 0 && words.status.decisions(team.decisions.length),
  ];
  const title = joined([team.name, project, board.done(team.done), board.spend(team.spentUsd, team.budgetUsd)]);
  return joined([title, ...details], '\n  ');
}

function describeTask({ number, title, member, state, step }: TeamStatus['tasks'][number]): string {
  return joined([`#${number} ${inert(title)}`, member, taskStates[state], state === 'working' && step && inert(step)]);
}

/** A model wrote this, and a terminal obeys control characters. */
function inert(text: string): string {
  return headline(text.replace(/\p{Cc}/gu, ' '), LONGEST_TEXT);
}

function joined(parts: (string | false | undefined)[], separator = ' · '): string {
  return parts.filter(Boolean).join(separator);
}

function withPublicStates(key: string, value: unknown): unknown {
  return key === 'state' ? (PUBLIC_STATES[String(value)] ?? value) : value;
}
