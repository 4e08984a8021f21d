import type { pullRequests as english } from '../en/pull-requests.ts';
import { listOf } from '../phrasing.ts';

export const pullRequests: typeof english = {
  consent: '在 GitHub 上，“创建 PR”还允许我把通过检查的修复（针对 CI、评审意见和冲突）推送到该分支。',
  closes: (numbers) => `合并该 PR 会关闭 issue ${listOf(numbers, '、')}。`,
  pushable: (number) => `“推送到 PR”会把它加入 PR ${number}，并允许我继续推送通过检查的修复。`,
  pushing: '正在推送…',
  added: '已推送到',
  notPushed: (detail) => `未能推送：${detail}`,
  statuses: {
    waiting: 'PR 已创建，可以合并时我会告诉你。',
    fixing: 'PR 已创建，正在修改。',
    green: 'PR 可以合并。',
    stuck: 'PR 卡住了。',
    merging: '正在合并 PR…',
    merged: 'PR 已合并。',
    closed: 'PR 已关闭，没有合并。',
    left: '团队已删除，不再跟进此 PR。',
  },
  green: (number) => `PR ${number} 的 CI 已通过`,
  ready: (number) => `PR ${number} 可以合并（没有 CI）`,
  refused: (number) => `GitHub 没有合并 PR ${number}`,
  merges: (base) => `“合并 PR”只会把这个提交并入 ${base}：`,
  othersPushed: '其他人也向它推送过，那些提交没有经过我的检查。',
  unverified: (authors) => `GitHub 不肯告知 ${listOf(authors, '、')} 是否有写权限，他们的评论留给你处理。`,
  stuck: {
    ci: (number) => `PR ${number} 的 CI 仍未通过`,
    review: (number) => `PR ${number} 的评论需要你处理`,
    conflict: (number) => `PR ${number} 仍与基础分支冲突`,
    unreadable: (number) => `GitHub 不让我查看 PR ${number}`,
  },
  nothingPushed: '成员试过了，但没有推送任何内容：',
  stuckChoices: {
    ci: '“重试”允许再修复两次。点“知道了”后，CI 通过时我仍会告诉你。',
    review: '“重试”允许再修复两次。“知道了”会搁置这些评论。',
    conflict: '“重试”允许再修复两次。点“知道了”后，可以合并时我仍会告诉你。',
    unreadable: '我会继续尝试。可在电脑上运行 teamlead doctor 检查令牌。',
  },
  fixing: (causes) => `PR 已退回修改：${listOf(causes, '、')}。`,
  behind: '其他人先向 PR 推送了提交，任务已退回以纳入这些提交。',
  causes: { ci: 'CI 未通过', review: '评审意见', conflict: '冲突' },

  checks: {
    passed: (check, commit) => `\`${check}\` 已在全新克隆的 ${commit} 上通过。`,
    failed: (check, commit) => `\`${check}\` 在 ${commit} 上未通过。`,
    unchecked: () => '没有运行检查。',
  },
  reviews: {
    accept: (by) => `已由智能体 ${by} 审查通过。`,
    changes: (by) => `负责审查的智能体 ${by} 仍有异议：`,
    failed: () => '未经审查。',
    own: () => '未经审查。',
  },

  upstream: {
    diverged: (base, upstream) => `${base} 与 ${upstream} 已分叉，任务将从你本地的 ${base} 开始。请拉取以合并两者。`,
    unreachable: (base) => `无法获取 ${base} 的远程更新，任务将从本地已有的内容开始。`,
    over: (base) => `曾有一段时间，任务无法从远程的 ${base} 开始。`,
  },
};
