import cronstrue from 'cronstrue';
import { cronStyle, timeIn } from '../phrasing.ts';

export const schedules = {
  reading: 'The lead is working out when that is. It will ask you before anything starts.',
  scheduled: 'Scheduled. /team settings lists it, and can remove it.',
  confirm: 'Start this schedule?',
  unclear: 'The lead could not make a schedule of that',
  inWords: (cron: string) => cronstrue.toString(cron, cronStyle(cron)),
  next: (timeZone: string) => `Next, in ${timeZone}:`,
  time: (at: number, timeZone: string) => timeIn('en-GB', at, timeZone),
  waits: (number: number) => `no run while #${number} is open or unmerged`,
  unconfirmed: 'not started yet',
};
