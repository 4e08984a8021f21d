import type { Refusal } from '../../core/errors.ts';
import { LIMITS, type LimitName } from '../../core/limits.ts';
import { listOf, mebibytes, type Phrases } from '../phrasing.ts';
import { cards } from './cards.ts';
import { decisions } from './decisions.ts';

const limits: Record<LimitName, (most: number) => string> = {
  nameLength: (most) => `A name can have ${most} characters at most. Shorten it.`,
  roleLength: (most) => `A role can have ${most} characters at most. Shorten it.`,
  textLength: (most) => `That is over ${most} characters. Shorten it, or attach it as a file.`,
  reportLength: (most) => `A report can have ${most} characters at most. Shorten it.`,
  actionLength: (most) => `An action can have ${most} characters at most. Split it up.`,
  teams: (most) => `There are ${most} teams already. Delete one with /team delete.`,
  members: (most) => `A team can have ${most} members at most. Name fewer, or use /team remove.`,
  machines: (most) => `The bot knows ${most} workers already.`,
  openTasks: (most) => `A team can have ${most} open tasks at most. Wait for some to finish, or use /team cancel.`,
  predecessors: (most) => `A task can come after ${most} others at most. Name fewer.`,
  planTasks: (most) => `A plan can have ${most} tasks at most. Split the goal.`,
  unreadMessages: (most) => `That task has ${most} unread messages. Wait until its member has read them.`,
  notes: (most) => `The lead keeps ${most} notes at most. Remove one in /team settings.`,
  noteLength: (most) => `A note can have ${most} characters at most. Shorten it.`,
  standingApprovals: (most) => `The team has ${most} standing approvals. Tap Approve, or remove one in /team settings.`,
  openedItems: (most) => `That setting takes ${most} items at most. Name fewer.`,
  schedules: (most) => `The team has ${most} schedules. Remove one in /team settings.`,
  queuedTalks: (most) => `The lead has ${most} messages to answer. Wait for its replies.`,
  proposedPlans: (most) => `The team has ${most} plans that have not started. Tap Start or Cancel on one.`,
  attachments: (most) => `A message can bring ${most} files at most. Send fewer, or an archive.`,
  attachmentBytes: (most) => `A file can be ${mebibytes(most)} at most. Send a smaller one, or a link.`,
  artifacts: (most) => `A report can have ${most} artifacts at most. Name fewer.`,
  questionOptions: (most) => `A question can have ${most} options at most. Offer fewer.`,
  reportsPerMinute: (most) => `That is over ${most} reports in a minute. Report less often.`,
  sendsPerTask: (most) => `A task can send ${most} messages to teammates. Reply to it to allow more.`,
  checkRetries: (most) => `The check went back ${most} times already. Use /team retry.`,
  findings: (most) => `A review can have ${most} findings at most. Name fewer.`,
  crashes: (most) => `The member crashed ${most} times. Use /team retry.`,
  waitMinutes: (most) => `A wait can last ${most} minutes at most. Shorten it.`,
};

function choose(known: string[], otherwise: string): string {
  return known.length > 0 ? `Choose from: ${listOf(known)}.` : otherwise;
}

const CLOSED = {
  bot: "it overlaps the bot's own data or settings",
  credentials: 'it overlaps a place where credentials are kept',
  sockets: "this machine's services can be reached through it",
};

const CREATE = 'Make one with /team create.';

export const refusals: Phrases<Refusal, 'code'> = {
  'projects-unset': () =>
    'No projects folder is set. Set TEAMLEAD_PROJECTS in .env and restart the bot, or leave project out.',
  'unknown-project': ({ name, known }) =>
    `There is no project "${name}". ${choose(known, 'Clone a git repository into the TEAMLEAD_PROJECTS folder.')}`,
  'project-outside': ({ name }) => `"${name}" is outside TEAMLEAD_PROJECTS. Choose a project inside that folder.`,
  'not-a-repository': ({ name }) => `"${name}" is not a git repository. Run git init there, and make a first commit.`,
  'no-commit': ({ name }) => `"${name}" has no commit yet. Make a first commit, then try again.`,
  'no-base': ({ name }) => `"${name}" has no branch checked out. Check one out, then try again.`,
  'unknown-branch': ({ branch, known }) => `There is no branch "${branch}". ${choose(known, 'Create it first.')}`,
  'bad-copy': ({ path }) => `"${path}" cannot be copied. Name an untracked file or folder inside the project.`,
  'project-unusable': ({ name, detail }) => `"${name}" cannot be used until this is put right: ${detail}`,
  'over-limit': ({ limit }) => limits[limit](LIMITS[limit]),
  'empty-text': () => 'There is no text in that. Write what you want done.',
  'unsafe-name': ({ name }) =>
    `"${name}" cannot be a name. Start with a letter or digit, and use only letters, digits, spaces, hyphens and underscores.`,
  'duplicate-team': ({ name }) => `There is already a team "${name}". Pick another name, or use /team delete first.`,
  'duplicate-member': ({ name }) => `The team would have two members named "${name}". Give each its own name.`,
  'no-team': ({ known }) =>
    `This channel has no team. ${CREATE}${known.length > 0 ? ` Or set the team option to one of: ${listOf(known)}.` : ''}`,
  'ambiguous-team': ({ known }) => `This channel has several teams. Set the team option to one of: ${listOf(known)}.`,
  'unknown-team': ({ name, known }) => `There is no team "${name}". ${choose(known, CREATE)}`,
  'team-deleted': () => `That team was deleted. ${CREATE}`,
  'team-closing': () => 'That team is being deleted. Wait until it is gone, then make a new one with /team create.',
  'unknown-member': ({ name, known }) => `There is no member "${name}". ${choose(known, 'Add one with /team add.')}`,
  'unclear-role': ({ name, role, next }) =>
    `Is "${next}" another member, or more of the role of ${name}? For a member, write: ${name}: ${role}; ${next}. For the role, put all of it in quotes: ${name}: "${role}, ${next}".`,
  'only-reviewer': ({ name }) =>
    `${name} would be the only member, and a reviewer takes no tasks unasked. Add a member first, or set reviewer to none.`,
  'no-uncommitted': () => 'The project has no uncommitted changes. Leave --wip out.',
  'checkout-elsewhere': ({ base }) =>
    `The checkout has commits that ${base} lacks, and the team works from ${base}. Switch to it, or set base in /team settings.`,
  'unknown-machine': ({ name, known }) =>
    `There is no machine "${name}". ${choose(known, 'Set TEAMLEAD_QUEUE_URL, and run teamlead worker on it.')}`,
  'last-member': () => 'That is the last member. Add another with /team add first, or use /team delete.',
  'member-idle': ({ name }) =>
    `${name} has no task. Give it one with /team assign, or write in a finished task's thread.`,
  'unknown-task': ({ typed }) => `There is no task "${typed}". Give its number, such as 3; /team status lists them.`,
  'wrong-state': ({ number, state }) =>
    `That does not apply to #${number}, which is ${cards.taskStates[state]}. To steer it, write in its thread.`,
  'mode-too-loose': ({ loosest }) =>
    `The loosest mode allowed here is ${loosest}. To go further, set TEAMLEAD_PERMISSIONS on the bot's machine.`,
  'bad-port': ({ typed }) => `"${typed}" is not a port. Give numbers from 1 to 65535, such as 5432, 6379.`,
  'bad-variable': ({ typed }) => `"${typed}" is not a variable. Write NAME or NAME=value, with commas between them.`,
  'unknown-folder': ({ typed }) =>
    `There is no folder or project "${typed}". Give a project's name, or a whole path such as ~/data.`,
  'closed-folder': ({ typed, holds }) => `"${typed}" cannot be opened: ${CLOSED[holds]}. Name a narrower folder.`,
  'unset-variable': ({ name }) =>
    `${name} is not set for the bot. Add it to .env and restart the bot, or write ${name}=value.`,
  'closed-variable': ({ name }) => `${name} holds the bot's token or the model's key, which members never get.`,
  'bad-cron': ({ cron, detail }) =>
    `"${cron}" is not a cron line of five fields (${detail}). Plain words work too, such as "weekdays at 9".`,
  'never-due': ({ cron }) => `"${cron}" never comes. Check its day and month.`,
  'bad-budget': () => 'That is not a budget. Give an amount of dollars above 0.',
  'bad-model': ({ model }) => `"${model}" is not a model's name. Give one such as sonnet, opus or haiku.`,
  'needs-project': () => 'That needs a project, and this team has none. Make a team with the project option.',
  'over-budget': () => "The team has spent today's budget. Tap Raise budget in /team inbox.",
  'not-paused': () => 'The team is not paused. /team status shows what it is waiting for.',
  'already-decided': ({ resolution: { choice, by } }) =>
    `That is already decided. ${choice && by ? decisions.chosen[choice](by.name) : decisions.withdrawn}.`,
  'already-merging': () => 'That work is already merged, or on its way. Its card shows which.',
  'outcome-replaced': () => 'That result was replaced, so nothing was merged. Use the newest card of its task.',
  'already-opening': () => 'A pull request is already open, or on its way. Its card shows which.',
  'stale-button': () => 'That button no longer applies, so nothing changed. /team inbox shows what is waiting.',
  'not-stored': ({ detail }) =>
    `That could not be stored, so nothing changed. Check the disk of the bot's machine, then try again. (${detail})`,
};
