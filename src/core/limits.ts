export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Past one of these the bot refuses. Each is set well above real use. */
export const LIMITS = {
  nameLength: 32,
  roleLength: 200,
  textLength: 6000,
  reportLength: 20_000,
  actionLength: 200_000,
  teams: 100,
  members: 20,
  machines: 200,
  openTasks: 200,
  predecessors: 20,
  planTasks: 12,
  unreadMessages: 50,
  notes: 30,
  noteLength: 500,
  standingApprovals: 100,
  openedItems: 30,
  schedules: 30,
  queuedTalks: 10,
  proposedPlans: 10,
  attachments: 10,
  attachmentBytes: 25 * 1024 * 1024,
  artifacts: 9,
  questionOptions: 5,
  reportsPerMinute: 120,
  sendsPerTask: 12,
  checkRetries: 2,
  findings: 20,
  crashes: 3,
  waitMinutes: 7 * 24 * 60,
} as const;

export type LimitName = keyof typeof LIMITS;

export const DELAYS = {
  /** How long a member keeps its process while a decision is open. */
  heldRun: MINUTE,
  reminder: HOUR,
  force: MINUTE,
  /** How long a task waits for a worker that has fallen silent. */
  machineLost: 3 * MINUTE,
  digest: 10 * MINUTE,
  /** A user hears of at most one outcome in this time. */
  outcomeQuiet: MINUTE,
  /** Steps and spend reach a card no more often than this. */
  minorEdit: 5 * SECOND,
  firstCrashRetry: SECOND,
  firstModelRetry: MINUTE,
  longestModelRetry: 15 * MINUTE,
  /** An API that keeps failing and recovering gets one notice in this time. */
  troubleQuiet: HOUR,
  command: 30 * MINUTE,
  longestCommand: 2 * HOUR,
  stall: 10 * MINUTE,
  leadCall: 90 * SECOND,
  planning: 5 * MINUTE,
  review: 30 * MINUTE,
  check: 20 * MINUTE,
  setup: 20 * MINUTE,
  poll: 5 * MINUTE,
  /** How long the files of a finished task stay: uploads, artifacts, leftovers and its conversation. */
  expiry: 30 * DAY,
} as const;

/** The wait after this many failures in a row: `first`, growing by `factor` each time, up to `longest`. */
export function backOff(failures: number, { first = SECOND, factor = 2, longest = MINUTE } = {}): number {
  return Math.min(first * factor ** (failures - 1), longest);
}
