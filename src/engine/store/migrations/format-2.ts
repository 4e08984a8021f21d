// Format 2 groups a task's fields by concern and by state, renames several fields, and writes days as ISO dates.
// It also adds what a sandbox has been opened to, and its background jobs.

// biome-ignore lint/suspicious/noExplicitAny: the types of an old format no longer exist.
type Old = Record<string, any>;

const STATES: Record<string, string> = { waiting: 'asking', watching: 'polling', gathering: 'merging' };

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
  merges: ({ hosts, ...rest }) => ({ ...rest, access: accessTo(hosts) }),
  projects: (old) => ({ ...old, ...NOTHING_OPENED }),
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
    talkHistory: talk,
    batch: wave,
    spend: { ...spend, day: isoDay(spend.day) },
    closing: closing && withInWait(closing),
  };
}

function task(old: Old): object {
  const { id, team, number, title, brief, files, askedBy, createdAt, startedAt, threadId, member, after, plan } = old;
  const { planFirst, attempt, report, result, usd, session, wasRefused, inbox, clone, base, branch, pull, includes } =
    old;
  return {
    ...{ id, team, number, title, brief, files, askedBy, createdAt, startedAt, threadId, member, after, plan },
    ...{ planFirst, attempt, report, result, usd },
    state: taskState(old),
    conversation: { session, wasRefused, inbox, history: old.heard },
    git: { clone, base, branch, pull, mergeInto: old.gatherInto, includes },
    sandbox: { generation: 0, jobs: [] },
    grants: { actions: old.grants, ...accessTo(old.hosts) },
    progress: { latest: old.progress, notes: old.notes, digestedAt: old.digestedAt },
    retryCounts: old.strikes,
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

function outcome(old: Old): object {
  return { ...old, kind: old.kind === 'wrap-up' ? 'batch' : old.kind };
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
      return { ...withState(old), jobs: [] };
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
