import { LIMITS, type LimitName } from '../../core/limits.ts';
import type { refusals as english } from '../en/refusals.ts';
import { listOf, mebibytes } from '../phrasing.ts';
import { cards } from './cards.ts';
import { decisions } from './decisions.ts';

const limits: Record<LimitName, (most: number) => string> = {
  nameLength: (most) => `名称最多 ${most} 个字符，请缩短。`,
  roleLength: (most) => `角色最多 ${most} 个字符，请缩短。`,
  textLength: (most) => `内容超过 ${most} 个字符。请缩短，或作为文件附上。`,
  reportLength: (most) => `汇报最多 ${most} 个字符，请缩短。`,
  actionLength: (most) => `单个操作最多 ${most} 个字符，请拆分。`,
  teams: (most) => `已有 ${most} 个团队。请先用 /team delete 删除一个。`,
  members: (most) => `一个团队最多 ${most} 名成员。请减少人数，或使用 /team remove。`,
  machines: (most) => `机器人已有 ${most} 台工作机。`,
  openTasks: (most) => `一个团队最多 ${most} 个未完成任务。请等部分任务完成，或使用 /team cancel。`,
  predecessors: (most) => `一个任务最多 ${most} 个前置任务，请减少。`,
  planTasks: (most) => `一个计划最多 ${most} 个任务，请拆分目标。`,
  unreadMessages: (most) => `该任务已有 ${most} 条未读消息，请等成员读完。`,
  notes: (most) => `组长最多记 ${most} 条备忘。请在 /team settings 中移除一条。`,
  noteLength: (most) => `备忘最多 ${most} 个字符，请缩短。`,
  standingApprovals: (most) => `团队已有 ${most} 条长期授权。请点“批准”，或在 /team settings 中移除一条。`,
  openedItems: (most) => `该设置最多 ${most} 项，请减少。`,
  schedules: (most) => `团队已有 ${most} 个定时任务。请先在 /team settings 中移除一个。`,
  queuedTalks: (most) => `组长还有 ${most} 条消息没回答，请稍等。`,
  proposedPlans: (most) => `团队已有 ${most} 个尚未开始的计划。请先开始或取消其中一个。`,
  attachments: (most) => `一条消息最多 ${most} 个文件。请减少数量，或打包发送。`,
  attachmentBytes: (most) => `单个文件最大 ${mebibytes(most)}。请发送更小的文件或链接。`,
  artifacts: (most) => `一次汇报最多 ${most} 个产物，请减少。`,
  questionOptions: (most) => `一个问题最多 ${most} 个选项，请减少。`,
  reportsPerMinute: (most) => `每分钟最多汇报 ${most} 次，请降低频率。`,
  sendsPerTask: (most) => `一个任务最多给队友发 ${most} 条消息。回复该任务即可继续。`,
  checkRetries: (most) => `检查已退回 ${most} 次。请使用 /team retry。`,
  findings: (most) => `一次审查最多 ${most} 条意见，请减少一些。`,
  crashes: (most) => `成员已崩溃 ${most} 次。请使用 /team retry。`,
  waitMinutes: (most) => `等待最长 ${most} 分钟，请缩短。`,
};

function choose(known: string[], otherwise: string): string {
  return known.length > 0 ? `可选：${listOf(known, '、')}。` : otherwise;
}

const CLOSED = {
  bot: '它与机器人自己的数据或设置重叠',
  credentials: '它与存放凭据的位置重叠',
  sockets: '通过它可以访问本机的服务',
};

const CREATE = '请用 /team create 创建。';

export const refusals: typeof english = {
  'projects-unset': () => '尚未设置项目目录。请在 .env 中设置 TEAMLEAD_PROJECTS 并重启机器人，或不填 project。',
  'unknown-project': ({ name, known }) =>
    `没有项目“${name}”。${choose(known, '请把 git 仓库克隆到 TEAMLEAD_PROJECTS 目录下。')}`,
  'project-outside': ({ name }) => `“${name}”不在 TEAMLEAD_PROJECTS 之内。请选择该目录下的项目。`,
  'not-a-repository': ({ name }) => `“${name}”不是 git 仓库。请在其中运行 git init 并完成首次提交。`,
  'no-commit': ({ name }) => `“${name}”还没有任何提交。请先提交一次再试。`,
  'no-base': ({ name }) => `“${name}”当前不在任何分支上。请先检出一个分支再试。`,
  'unknown-branch': ({ branch, known }) => `没有分支“${branch}”。${choose(known, '请先创建该分支。')}`,
  'bad-copy': ({ path }) => `无法复制“${path}”。请填写项目内未被 git 跟踪的文件或目录。`,
  'project-unusable': ({ name, detail }) => `“${name}”暂时无法使用，请先解决：${detail}`,
  'over-limit': ({ limit }) => limits[limit](LIMITS[limit]),
  'empty-text': () => '内容为空。请写明要做什么。',
  'unsafe-name': ({ name }) => `“${name}”不能用作名称。请以文字或数字开头，且只用文字、数字、空格、连字符和下划线。`,
  'duplicate-team': ({ name }) => `已有名为“${name}”的团队。请换个名称，或先用 /team delete 删除它。`,
  'duplicate-member': ({ name }) => `团队中不能有两名成员都叫“${name}”。请使用不同的名称。`,
  'no-team': ({ known }) =>
    `本频道还没有团队。${CREATE}${known.length > 0 ? `也可用 team 选项指定：${listOf(known, '、')}。` : ''}`,
  'ambiguous-team': ({ known }) => `本频道有多个团队。请用 team 选项指定：${listOf(known, '、')}。`,
  'unknown-team': ({ name, known }) => `没有团队“${name}”。${choose(known, CREATE)}`,
  'team-deleted': () => `该团队已删除。如需新团队，${CREATE}`,
  'team-closing': () => '该团队正在删除。请等删除完成后用 /team create 新建。',
  'unknown-member': ({ name, known }) => `没有成员“${name}”。${choose(known, '请用 /team add 添加。')}`,
  'unclear-role': ({ name, role, next }) =>
    `“${next}”是另一名成员，还是 ${name} 的职责？如果是成员，请写：${name}：${role}；${next}。如果是职责，请整个加上引号：${name}：“${role}，${next}”。`,
  'only-reviewer': ({ name }) =>
    `${name} 将成为唯一的成员，而审查员不会主动接任务。请先添加成员，或把 reviewer 设为 none。`,
  'no-uncommitted': () => '项目中没有未提交的改动。请去掉 --wip。',
  'checkout-elsewhere': ({ base }) =>
    `当前检出含有 ${base} 没有的提交，而团队基于 ${base} 工作。请切换到该分支，或在 /team settings 中设置 base。`,
  'unknown-machine': ({ name, known }) =>
    `没有机器“${name}”。${choose(known, '请设置 TEAMLEAD_QUEUE_URL，并在那台机器上运行 teamlead worker。')}`,
  'last-member': () => '这是最后一名成员。请先用 /team add 添加成员，或使用 /team delete。',
  'member-idle': ({ name }) => `${name} 目前没有任务。请用 /team assign 分配，或在已完成任务的子区里留言。`,
  'unknown-task': ({ typed }) => `没有任务“${typed}”。请填写任务编号，例如 3；可用 /team status 查看。`,
  'wrong-state': ({ number, state }) =>
    `#${number} 的状态是“${cards.taskStates[state]}”，不能这样操作。如需调整，请在它的子区里留言。`,
  'mode-too-loose': ({ loosest }) =>
    `这里允许的最宽松模式是 ${loosest}。如需放宽，请在机器人所在的机器上设置 TEAMLEAD_PERMISSIONS。`,
  'bad-port': ({ typed }) => `“${typed}”不是端口。请填写 1 到 65535 之间的数字，例如 5432，6379。`,
  'bad-variable': ({ typed }) => `“${typed}”不是变量。请写成 NAME 或 NAME=value，并用逗号分隔。`,
  'unknown-folder': ({ typed }) => `没有目录或项目“${typed}”。请填写项目名称，或 ~/data 这样的完整路径。`,
  'closed-folder': ({ typed, holds }) => `“${typed}”不能开放：${CLOSED[holds]}。请填写范围更小的目录。`,
  'unset-variable': ({ name }) => `机器人的环境中没有 ${name}。请写入 .env 并重启机器人，或写成 ${name}=value。`,
  'closed-variable': ({ name }) => `${name} 含有机器人令牌或模型密钥，不能交给成员。`,
  'bad-cron': ({ cron, detail }) =>
    `“${cron}”不是五个字段的 cron 表达式（${detail}）。也可以直接写“每晚两点”这样的话。`,
  'never-due': ({ cron }) => `“${cron}”永远不会到来。请检查其中的日期和月份。`,
  'bad-budget': () => '预算无效。请填写大于 0 的美元金额。',
  'bad-model': ({ model }) => `“${model}”不是模型名称。请填写 sonnet、opus 或 haiku 等。`,
  'needs-project': () => '此操作需要项目，而该团队没有。请在创建团队时填写 project。',
  'over-budget': () => '团队今日预算已用完。请在 /team inbox 中点“提高预算”。',
  'not-paused': () => '团队并未暂停。可用 /team status 查看它在等什么。',
  'already-decided': ({ resolution: { choice, by } }) =>
    `此事已有结果：${choice && by ? decisions.chosen[choice](by.name) : decisions.withdrawn}。`,
  'already-merging': () => '这项工作已合并或正在合并，请看它的卡片。',
  'outcome-replaced': () => '该结果已被取代，未做合并。请使用该任务最新的卡片。',
  'already-opening': () => 'PR 已创建或正在创建，请看它的卡片。',
  'stale-button': () => '该按钮已失效，未做任何改动。可用 /team inbox 查看待办事项。',
  'not-stored': ({ detail }) => `未能保存，因此未做任何改动。请检查机器人所在机器的磁盘后重试。（${detail}）`,
};
