// Format 3 keeps each user's notifications together, and has one summary where format 2 had a reminder for each decision.
// It counts a task's reviews. All else that it adds is optional.

// biome-ignore lint/suspicious/noExplicitAny: the types of an old format no longer exist.
type Old = Record<string, any>;

const TABLES: Record<string, (record: Old) => object> = {
  bot,
  tasks: (old) => ({ ...old, retryCounts: { ...old.retryCounts, reviews: 0 } }),
  posts: post,
};

export function toFormat3(table: string, record: unknown): unknown {
  return TABLES[table]?.(record as Old) ?? record;
}

function bot({ lastOutcomeNotice, ...rest }: Old): object {
  const notifications = Object.entries(lastOutcomeNotice).map(([user, at]) => [user, { burst: { at } }]);
  return {
    ...rest,
    notifications: Object.fromEntries(notifications),
    spendByDay: {},
    modelLimits: [],
    isUpgraded: true,
  };
}

/** A reminder held only a copy of what its decision's own post holds. */
function post(old: Old): object {
  if (old.view.kind !== 'reminder') return old;
  return { ...old, view: { kind: 'summary', cause: 'reminder', covers: [], entries: [], news: [], isReplaced: true } };
}
