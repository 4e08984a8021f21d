// The page's own words, which in Discord would be the app's.
import type { Language } from '../../src/core/values.ts';

const en = {
  preview: 'local preview',
  notifies: '🔔 notifies',
  silent: 'silent',
  private: 'only you can see this',
  openThread: 'Open thread ›',
  inChannel: 'Type /team, or @teamlead',
  inThread: 'Write to this task',
  close: 'Close',
  submit: 'Submit',
};

export type Captions = typeof en;

const zh: Captions = {
  preview: '本地预览',
  notifies: '🔔 会通知',
  silent: '静默',
  private: '仅你可见',
  openThread: '打开子区 ›',
  inChannel: '输入 /team 或 @teamlead',
  inThread: '给这个任务留言',
  close: '关闭',
  submit: '提交',
};

export const CAPTIONS: Record<Language, Captions> = { en, zh };
