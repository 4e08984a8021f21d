import type { outcomes as english } from '../en/outcomes.ts';
import { listOf, taskNumbers } from '../phrasing.ts';

export const outcomes: typeof english = {
  taskDone: (number) => `#${number} 已完成`,
  planDone: '计划已完成',
  wrapUp: (count) => `全部完成：共 ${count} 个任务`,
  cancelled: (numbers) => `${taskNumbers(numbers)} 已取消`,
  verdicts: { passed: '检查通过', unchecked: '未检查', 'base-fails': '检查未通过，但基础分支同样不通过' },
  filesChanged: (count) => `改动 ${count} 个文件`,
  noChanges: '没有改动',
  binary: '二进制',
  moreFiles: (count) => `另有 ${count} 个文件`,
  mergeable: (numbers, base) => `“合并”会把 ${taskNumbers(numbers)} 并入 ${base}`,
  merging: (base, by) => `正在合并到 ${base}（${by} 发起）…`,
  merged: (base, by) => `已由 ${by} 合并到 ${base}`,
  returned: {
    conflict: '未合并：与较新的工作有冲突。已退回修改，改好后会发来新的结果。',
    check: '未合并：与较新的工作合在一起后检查未通过。已退回修改，改好后会发来新的结果。',
  },
  notMerged: '未合并',
  obstacles: {
    uncommitted: ({ files }) => `你在 ${listOf(files, '、')} 中有未提交的改动。请先提交或 stash，再点“合并”。`,
    busy: ({ operation }) => `项目中有尚未结束的 ${operation}。请先完成或中止，再点“合并”。`,
    'check-denied': () => '检查的请求被拒绝了。请再点“合并”并予以批准。',
    error: ({ detail }) => `请解决以下问题后再点“合并”：${detail}`,
  },
  pullRequest: {
    opening: '正在创建 PR…',
    opened: 'PR：',
    compare: '已推送。在这里创建 PR：',
    pushed: (branch) => `已推送 ${branch}。请到代码托管平台创建 PR。`,
    failed: (detail) => `未能创建 PR：${detail}`,
  },
};
