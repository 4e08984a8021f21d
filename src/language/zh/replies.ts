import type { replies as english } from '../en/replies.ts';
import { listOf } from '../phrasing.ts';

const SETTING_NAMES: Record<string, string> = {
  project: '项目',
  base: '基础分支',
  check: '检查命令',
  setup: '准备命令',
  copy: '复制文件',
  budget: '预算',
  permissions: '权限',
  model: '模型',
  language: '语言',
};

export const replies: typeof english = {
  notAllowed: '你没有使用此机器人的权限。',
  unexpected: '出错了，请重试。如果反复出现，可在机器人的日志中查看原因。',
  permissions: {
    ViewChannel: '查看频道',
    SendMessages: '发送消息',
    EmbedLinks: '嵌入链接',
    AttachFiles: '添加附件',
    ReadMessageHistory: '阅读消息历史记录',
    CreatePublicThreads: '创建公共子区',
    SendMessagesInThreads: '在子区内发送消息',
  },

  created: (team) => `团队 ${team} 已就绪。用 /team assign 或 /team plan 安排工作。`,
  assigned: (number, member) => (member ? `#${number} 已交给 ${member}。` : `已创建任务 #${number}。`),
  delays: {
    predecessors: '前置任务完成后开始。',
    'member-busy': '正在排队，等成员空闲后开始。',
    'no-slot': '正在排队，等有任务结束后开始。',
    paused: '团队已暂停，恢复后开始。',
    'model-trouble': '正在排队，等模型恢复后开始。',
  },
  planning: '组长正在制定计划，开始前会先征求你的同意。',
  toLead: '已转达组长。',
  relayed: (number, member) => `已转达 #${number}${member ? ` 的 ${member}` : ''}。`,
  decideFirst: '该任务正在等待决定，决定之后才会读到这条消息。/team status 里有链接。',
  reopened: (number) => `#${number} 将按你的消息继续。`,
  cancelled: (number) => `#${number} 已取消。`,
  retried: (number) => `#${number} 将重新开工。`,
  paused: (team) => `${team} 已暂停。用 /team resume 继续。`,
  resumed: (team) => `${team} 已恢复工作。`,
  added: (member, team) => `${member} 已加入 ${team}。`,
  removed: (member, team) => `${member} 已离开 ${team}，其任务会重新排队。`,
  deleting: (team) => `正在删除 ${team}，稍后会发出总结。`,
  wrappingUp: (members) => `已通知收尾：${listOf(members, '、')}。`,
  details: '完整汇报见',
  emptyLog: (member) => `${member} 的日志是空的。`,

  form: { text: '你的消息', files: '文件' },
  status: { decisions: '等你决定' },
  settings: {
    title: (team) => `${team} 的设置`,
    label: (option) => `${SETTING_NAMES[option] ?? ''} ${option}：`,
    unset: '无',
    defaultModel: '默认',
    perDay: (amount) => `每天 ${amount}`,
    standing: '长期授权与备忘',
    nothingStanding: '没有长期授权或备忘。',
    remove: '移除一项…',
    page: (page, pages) => `第 ${page} 页，共 ${pages} 页`,
  },
};
