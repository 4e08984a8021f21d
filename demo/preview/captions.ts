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
  back: 'Back to the channel',
  dismiss: 'Dismiss',
  suggestions: 'Suggestions',
  required: '(required)',
  attach: 'Attach a file',
  message: 'Message',
  send: 'Send',
  ended: 'The demo has ended. Run npm run demo to start another.',
  noSuchCommand: 'There is no such command. Type /team to see them all.',
  messageGone: 'That message is gone.',
  failed: 'This interaction failed. Try again.',
  option: {
    missing: 'This option is required:',
    invalid: 'This option does not accept that value:',
    unknown: 'This command has no such option:',
  },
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
  back: '返回频道',
  dismiss: '忽略',
  suggestions: '建议',
  required: '（必填）',
  attach: '添加文件',
  message: '消息',
  send: '发送',
  ended: '演示已结束。运行 npm run demo 可重新开始。',
  noSuchCommand: '没有这个命令。输入 /team 查看全部命令。',
  messageGone: '这条消息已不存在。',
  failed: '交互失败，请重试。',
  option: {
    missing: '缺少必填选项：',
    invalid: '此选项不接受这个值：',
    unknown: '此命令没有这个选项：',
  },
};

export const CAPTIONS: Record<Language, Captions> = { en, zh };
