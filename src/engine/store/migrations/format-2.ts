// Format 2 groups a task's fields by concern and by state, renames several fields, and writes days as ISO dates.
// It also adds what a sandbox has been opened to, its background jobs, and what a check found on which commit.

// biome-ignore lint/suspicious/noExplicitAny: the types of an old format no longer exist.
type Old = Record<string, any>;

const STATES: Record<string, string> = { waiting: 'asking', watching: 'polling', gathering: 'merging' };

const STATUSES: Record<string, string> = { passed: 'passed', unchecked: 'unchecked', 'base-fails': 'failed' };

/** Format 1 kept no output of a check that failed on the base too. */
const OLD_FAILURE = { cause: 'failed', output: 'It failed on the base too. Its output was not kept.' };

const NOTHING_OPENED = { ports: [], read: [], env: [] };

/** Format 1 did not keep the timing of a `wait` that was still to be approved: this polls each minute for a day. */
const USUAL_TIMING = { everyMs: 60_000, timeoutMs: 86_400_000 };

const TABLES: Record<string, (record: Old) => object> = {
  bot,
  teams: team,
  tasks: task,
  decisions: withTopic,
  outcomes: outcome,
  posts: post,
  merges: merge,
  plans: (old) => ({ ...old, result: old.result && result(old.result) }),
  projects: (old) => ({ ...old, ...NOTHING_OPENED, ...commandsOf(old) }),
};

export function toFormat2(table: string, record: unknown): unknown {
  return TABLES[table]?.(record as Old) ?? record;
}

function bot({ host, hold, ...rest }: Old): object {
  return { ...rest, runtime: host, apiBackoff: hold };
}

function team({ talk, wave, spend, closing, ...rest }: Old): object {
  return {
    ...rest,
    ...NOTHING_OPENED,
    ...commandsOf(rest),
    baseCheck: { stage: 'idle', attempt: 0, access: accessTo([]) },
    recent: rest.recent.map(({ verdict, ...entry }: Old) => ({ ...entry, check: STATUSES[verdict] })),
    talkHistory: talk,
    batch: wave,
    spend: { ...spend, day: isoDay(spend.day) },
    closing: closing && withInWait(closing),
  };
}

function task(old: Old): object {
  const { id, team, number, title, brief, files, askedBy, createdAt, startedAt, threadId, member, after, plan } = old;
  const { planFirst, attempt, report, usd, session, wasRefused, inbox, clone, base, branch, pull, includes } = old;
  return {
    ...{ id, team, number, title, brief, files, askedBy, createdAt, startedAt, threadId, member, after, plan },
    ...{ planFirst, attempt, report, usd },
    hasRun: startedAt !== undefined,
    result: old.result && result(old.result),
    state: taskState(old),
    conversation: { session, wasRefused, inbox, history: old.heard },
    git: { clone, base, branch, pull, mergeInto: old.gatherInto, includes, artifacts: [], insisted: [], asked: [] },
    sandbox: { generation: 0, jobs: [] },
    grants: { actions: old.grants, ...accessTo(old.hosts) },
    progress: { latest: old.progress, notes: old.notes, digestedAt: old.digestedAt },
    retryCounts: { ...old.strikes, conflicts: 0, leftovers: 0 },
  };
}

function taskState(old: Old): object {
  const { state, next, checkConsent: consent, notBefore, decision, parkAt, watch: poll, inFlight, endedAt } = old;
  const kind = STATES[state] ?? state;
  const run = { member: old.member ?? '', step: old.step, inFlight };
  switch (kind) {
    case 'queued':
      return { kind, next, consent, notBefore };
    case 'preparing':
      return { kind, next, consent };
    case 'working':
      return { kind, run };
    case 'asking':
      return {
        kind,
        decision: decision ?? '',
        held: parkAt === undefined ? undefined : { run, until: parkAt },
        poll,
        next,
      };
    case 'polling':
      return poll ? { kind, poll } : { kind: 'queued', next };
    case 'checking':
      return { kind, consent, inFlight };
    case 'merging':
      return { kind, decision };
    case 'blocked':
      return { kind, decision: decision ?? '' };
    default:
      return { kind, endedAt: endedAt ?? old.createdAt };
  }
}

/** Its check ran in the member's own clone, so it is about no commit, and a merge runs the check again. */
function verdictOf(status: string | undefined, check?: string): object | undefined {
  if (status === 'base-fails') return { commit: '', check, failure: OLD_FAILURE };
  return status === 'passed' ? { commit: '', check } : undefined;
}

function result({ verdict, ...rest }: Old): object {
  return { ...rest, verdict: verdictOf(verdict), flags: [], leftovers: [] };
}

function outcome({ check, merge, ...rest }: Old): object {
  return {
    ...rest,
    kind: rest.kind === 'wrap-up' ? 'batch' : rest.kind,
    verdict: verdictOf(check?.verdict, check?.command),
    flags: [],
    leftovers: [],
    merge: merge?.status === 'merged' ? { status: 'merged', by: merge.by, check: STATUSES[merge.verdict] } : merge,
  };
}

function merge({ hosts, recheck: _, verdict, candidate, ...rest }: Old): object {
  return {
    ...rest,
    access: accessTo(hosts),
    checks: verdict === 'base-fails' ? 'never' : 'always',
    candidate: candidate && { changes: candidate.changes, verdict: verdictOf(candidate.verdict) },
  };
}

/** A phone's curly quotes were stored as typed, and the shell took them for letters. */
function commandsOf({ check, setup }: Old): object {
  const straighten = (command?: string): string | undefined =>
    command && !/["']/.test(command) ? command.replace(/[“”]/g, '"').replace(/[‘’]/g, "'") : command;
  return { check: straighten(check), setup: straighten(setup) };
}

function post({ pinned, pressing, view: old, ...rest }: Old): object {
  return { ...rest, active: pinned, urgentRevision: pressing, view: view(old) };
}

function view(old: Old): object {
  switch (old.kind) {
    case 'board':
      return {
        ...old,
        members: old.members.map((member: Old) => ({ ...member, task: member.task && withState(member.task) })),
      };
    case 'task':
      return { ...withState(old), jobs: [], stuck: [] };
    case 'decision':
    case 'reminder':
      return withTopic(old);
    case 'outcome':
      return { ...old, outcome: outcome(old.outcome) };
    case 'closed':
      return withInWait(old);
    default:
      return old;
  }
}

function withState(old: Old): object {
  return { ...old, state: STATES[old.state] ?? old.state };
}

function withTopic({ subject, ...rest }: Old): object {
  return { ...rest, topic: subject.action?.polled ? { ...subject, timing: USUAL_TIMING } : subject };
}

function withInWait({ watched, ...rest }: Old): object {
  return { ...rest, inWait: watched };
}

/** From `Tue Jan 15 2030`. */
function isoDay(day: string): string {
  const midnight = new Date(`${day} UTC`);
  return Number.isNaN(midnight.getTime()) ? day : midnight.toISOString().slice(0, 10);
}

function accessTo(hosts: string[]): object {
  return { hosts, ports: [], read: [], deniedHosts: [] };
}

/** An outcome that waits for a tap is live in format 2, so that the rules can withdraw it and its files do not expire. */
export const REVIVE_WAITING_OUTCOMES = `
  UPDATE keyv SET key = 'live' || substr(key, length('past') + 1)
  WHERE key GLOB 'past:outcomes:*' AND CASE WHEN json_valid(value) THEN
    json_type(value, '$.flags') = 'array'
    AND coalesce(value ->> '$.merge.status' = 'refused', value ->> '$.work.project' IS NOT NULL)
    AND EXISTS (SELECT 1 FROM keyv AS team WHERE team.key = 'live:teams:' || (keyv.value ->> '$.team'))
  END`;
