import cronstrue from 'cronstrue';
import { timeIn } from '../phrasing.ts';

export const schedules = {
  reading: 'The lead is working out when that is. It will ask you before anything starts.',
  scheduled: 'Scheduled. /team settings lists it, and can remove it.',
  confirm: 'Start this schedule?',
  unclear: 'The lead could not make a schedule of that',
  inWords: (cron: string) => cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false }),
  next: (timeZone: string) => `Next, in ${timeZone}:`,
  time: (at: number, timeZone: string) => timeIn('en-GB', at, timeZone),
  waits: (number: number) => `no run until #${number} is merged, discarded or over`,
  unconfirmed: 'not started yet',
};
