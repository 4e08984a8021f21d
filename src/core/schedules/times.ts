import { Cron } from 'croner';
import { localTime } from '../budget/record.ts';
import { refuse } from '../errors.ts';
import { tidy } from '../parse-input.ts';
import type { Timing } from './record.ts';

const TIMES_SHOWN = 3;
/** More than any clock is moved by at once. */
const CLOCK_CHANGE = { hours: 2 };
const NUMERIC_FIELDS = /^(?:@\w+|[\d*?/,-]+(?: [\d*?/,LW-]+){2}(?: [\w*?/,#-]+){1,4})$/;

/** The cron line that was typed, if it is meant as one. Refuses one that is wrong or never comes. */
export function readCron(typed: string, now: number): string | undefined {
  const cron = tidy(typed)
    .replace(/^[`"'“”‘’]+|[`"'“”‘’]+$/g, '')
    .replace(/ ?[,、] ?/g, ',')
    .replace(/\p{Pd}/gu, '-');
  if (!NUMERIC_FIELDS.test(cron)) return undefined;
  let times: number[];
  try {
    times = timingOf(cron, now).times;
  } catch (error) {
    refuse({ code: 'bad-cron', cron, detail: (error as Error).message.replace('CronPattern: ', '') });
  }
  return times.length > 0 ? cron : refuse({ code: 'never-due', cron });
}

export function timingOf(cron: string, now: number): Timing {
  const times: number[] = [];
  for (let next = nextTime(cron, now); next !== undefined && times.push(next) < TIMES_SHOWN;)
    next = nextTime(cron, next);
  return { cron, timeZone: localTime(now).timeZoneId, times };
}

/**
 * The line is matched against the clock on the wall. A time that daylight saving skips comes as much later. One that it
 * repeats comes once, unless the line is for every hour, which then goes by the hours that really pass.
 */
function nextTime(cron: string, after: number): number | undefined {
  const onWall = new Cron(cron, { utcOffset: 0, mode: '5-part' });
  const readings = /^(\S+ \*(\/1)? |@hourly)/.test(cron)
    ? (['compatible', 'later'] as const)
    : (['compatible'] as const);
  const now = localTime(after);
  const asUtc = (time: Temporal.PlainDateTime): Date => new Date(time.toZonedDateTime('UTC').epochMilliseconds);
  const last = asUtc(now.toPlainDateTime().add(CLOCK_CHANGE));

  const found: number[] = [];
  let match = onWall.nextRun(asUtc(now.toPlainDateTime().subtract(CLOCK_CHANGE)));
  for (; match && (found.length === 0 || match <= last); match = onWall.nextRun(match)) {
    const wall = match.toTemporalInstant().toZonedDateTimeISO('UTC').toPlainDateTime();
    const times = readings.map(
      (disambiguation) => wall.toZonedDateTime(now.timeZoneId, { disambiguation }).epochMilliseconds,
    );
    found.push(...times.filter((time) => time > after));
  }
  return found.length > 0 ? Math.min(...found) : undefined;
}
