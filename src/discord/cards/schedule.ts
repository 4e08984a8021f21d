import type { Topic } from '../../core/decisions/record.ts';
import { waitsForLastRun } from '../../core/schedules/queries.ts';
import type { Schedule, Timing } from '../../core/schedules/record.ts';
import type { State } from '../../core/state.ts';
import type { Wording } from '../../language/wording.ts';
import type { Card, Line, Span } from './card.ts';
import { code, dotted, line, notice, quote, short, small } from './card.ts';
import { ROOM } from './parts.ts';
export function timingLines({ cron, timeZone, times }: Timing, { schedules: words }: Wording): Line[] {
  return [
    line(...dotted(words.inWords(cron), code(cron))),
    small(words.next(timeZone)),
    ...times.map((at) => small(words.time(at, timeZone))),
  ];
}

export function scheduleBlocks(
  { text, when, timing, detail }: Topic & { kind: 'schedule' },
  t: Wording,
): Card['blocks'] {
  return [
    quote(text, { room: ROOM.glance, fileName: 'task.md' }),
    ...(timing ? timingLines(timing, t) : [line(short(when, 100)), detail && quote(detail, { room: ROOM.glance })]),
  ];
}

export function scheduledCard(schedule: Schedule | undefined, t: Wording): Card {
  const timing = schedule?.stage === 'running' ? schedule.timing : undefined;
  return timing
    ? { blocks: [line(`🗓️ ${t.schedules.scheduled}`), ...timingLines(timing, t)] }
    : notice(t.schedules.reading);
}

/** For a list. */
export function scheduleSpans(state: State, schedule: Schedule, { schedules: words }: Wording): Span[] {
  const { text, timing, stage, lastRun = 0 } = schedule;
  const [next] = timing?.times ?? [];
  const standing =
    stage !== 'running'
      ? words.unconfirmed
      : waitsForLastRun(state, schedule)
        ? words.waits(lastRun)
        : next && { time: next };
  return dotted(short(text, 40), timing && short(words.inWords(timing.cron), 50), standing || undefined);
}
