import cronstrue from 'cronstrue';
import { cronStyle, timeIn } from '../phrasing.ts';
import 'cronstrue/locales/zh_CN.js';
import type { schedules as english } from '../en/schedules.ts';

export const schedules: typeof english = {
  reading: '组长正在确定具体时间，开始前会先征求你的同意。',
  scheduled: '已设定。可在 /team settings 中查看或移除。',
  confirm: '开始这个定时任务？',
  unclear: '组长无法把它变成定时规则',
  inWords: (cron) =>
    cronstrue
      .toString(cron, { locale: 'zh_CN', ...cronStyle(cron) })
      .replace(/^在 ?/, '')
      .replaceAll(', ', '，'),
  next: (timeZone) => `接下来的时间（${timeZone}）：`,
  time: (at, timeZone) => timeIn('zh-CN', at, timeZone),
  waits: (number) => `#${number} 未结束或未合并，暂不运行`,
  unconfirmed: '尚未开始',
};
