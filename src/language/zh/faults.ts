import type { Fault } from '../../core/errors.ts';
import type { ModelTrouble } from '../../core/values.ts';
import { listOf, type Phrases } from '../phrasing.ts';
import { replies } from './replies.ts';

const MODEL_TROUBLE: Record<ModelTrouble, string> = {
  credentials: '模型凭据缺失或无效。请在 .env 中设置 ANTHROPIC_API_KEY 并重启机器人。',
  credit: '模型账户余额不足。请充值后再试。',
  refused: '模型服务商拒绝了请求：',
  limit: '模型已达用量上限。请稍后再试。',
  outage: '无法连接模型。请稍后再试。',
};

export const faults: Phrases<Fault, 'code'> = {
  'project-gone': ({ path }) => `项目已不在 ${path}。请把它放回原处，或新建团队。`,
  'base-gone': ({ base }) => `基准分支“${base}”已不存在。请用 /team settings base 另选一个。`,
  'unrelated-history': ({ base }) => `这项工作与“${base}”没有共同的历史。请检查 /team settings base。`,
  'workspace-gone': () => '任务的工作区已不存在。重试任务即可得到新的工作区。',
  'copy-missing': ({ path }) => `无法复制“${path}”：项目中没有它。请补上，或修改 /team settings copy。`,
  'copy-behind-link': ({ path }) =>
    `无法复制“${path}”：它在工作区里位于符号链接之后。请调整，或修改 /team settings copy。`,
  'checked-out': ({ branch, path }) => `${branch} 正在 ${path} 中检出。请在那里切换到其他分支。`,
  'changes-filter': ({ path }) => `这项工作改动了 ${path}，而你的 git 会把它当作过滤器运行。请手动合并。`,
  'branch-moved': ({ branch }) => `远程的 ${branch} 上有这份工作所没有的提交，而我从不强制推送。`,
  'no-remote': () => '项目没有远程仓库。请用 `git remote add` 添加后再点一次。',

  'too-slow': ({ seconds }) => `模型用时超过 ${seconds} 秒。`,
  'model-unavailable': ({ trouble, detail }) => MODEL_TROUBLE[trouble] + (trouble === 'refused' ? detail : ''),
  'no-verdict': () => '审查员没有给出结论。',
  'no-plan': () => '组长没有提出计划。',

  'store-in-use': ({ path }) => `另一个 teamlead 正在使用 ${path}。请先停止它，或为这一个单独设置 TEAMLEAD_DATA。`,
  'store-unwritable': ({ path, detail }) => `无法写入 ${path}（${detail}）。请确认磁盘还有空间，且该文件夹可写。`,
  'store-damaged': ({ path, detail }) =>
    `${path} 已损坏（${detail}），文件未作改动。请从备份恢复，或把它移走后重新开始。`,
  'store-foreign': ({ path }) => `${path} 不是 teamlead 的数据库，文件未作改动。请把它移走，或另选 TEAMLEAD_DATA。`,
  'store-newer': ({ path, format, readable }) =>
    `${path} 由更新版本的 teamlead 写入（格式 ${format}，当前版本只能读取 ${readable}），文件未作改动。请升级 teamlead。`,

  'discord-token': () =>
    'Discord 拒绝了这个令牌。请打开 https://discord.com/developers/applications ，在 Bot 页面点击 Reset Token，再把 DISCORD_TOKEN 设为新令牌。',
  'discord-intent': () =>
    'Discord 拒绝了 Message Content 权限。请在开发者门户的 Bot 页面开启它，或重新启动以不使用它。',
  'discord-unreachable': ({ apiUrl, detail }) =>
    `无法连接 Discord（${apiUrl}：${detail}）。请检查网络和 DISCORD_API_URL；如需代理，请设置 HTTPS_PROXY。`,
  'discord-refused': ({ apiUrl, detail }) =>
    `Discord 拒绝了机器人（${detail}）。请确认 DISCORD_API_URL（${apiUrl}）是 Discord 的 API，且 DISCORD_TOKEN 是机器人的令牌。`,
  'discord-closed': ({ closeCode }) => `Discord 永久关闭了网关连接（代码 ${closeCode}）。请升级 teamlead。`,
  'unknown-command': () => '该命令已过期。请重新加载 Discord 后再试。',
  'link-unreadable': ({ number, detail }) => `GitHub 没有提供 issue 或 PR ${number}，因此没有开始任何工作：${detail}`,
  'download-failed': ({ name }) => `${name} 下载失败，因此没有转达任何内容。请重新发送。`,
  'unreadable-message': () =>
    '我读不到这条消息。请点卡片上的“回复”或 @我；也可在开发者门户开启 Message Content Intent 后重启我。',
  'not-a-text-channel': () => '我无法在这里创建子区。请使用服务器的文字频道。',
  'missing-permissions': ({ permissions }) =>
    `我在这里缺少以下权限：${listOf(
      permissions.map((name) => replies.permissions[name]),
      '、',
    )}。请在频道设置中授予，或换一个频道。`,
};
