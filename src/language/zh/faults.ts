import type { Wording } from '../wording.ts';

export const faults: Wording['faults'] = {
  projectGone: (path) => `项目已不在 ${path}。请把它放回原处，或新建团队。`,
  baseGone: (base) => `基准分支“${base}”已不存在。请用 /team settings base 另选一个。`,
  unrelated: (base) => `这项工作与“${base}”没有共同的历史。请检查 /team settings base。`,
  workspaceGone: '任务的工作区已不存在。重试任务即可得到新的工作区。',
  setupFailed: (command, output) => `准备命令 \`${command}\` 失败。请用 /team settings setup 修改后重试。\n${output}`,
  copyMissing: (path) => `无法复制“${path}”：项目中没有它。请补上，或修改 /team settings copy。`,
  copyBehindLink: (path) => `无法复制“${path}”：它在工作区里位于符号链接之后。请调整，或修改 /team settings copy。`,
  checkedOut: (branch, path) => `${branch} 正在 ${path} 中检出。请在那里切换到其他分支。`,
  changesFilter: (script) => `这项工作改动了 ${script}，而你的 git 会把它当作过滤器运行。请手动合并。`,
  noRemote: '项目没有远程仓库。请用 `git remote add` 添加后再点一次。',

  leadTooSlow: (seconds) => `组长用时超过 ${seconds} 秒。`,
  model: {
    credentials: '模型凭据缺失或无效。请在 .env 中设置 ANTHROPIC_API_KEY 并重启机器人。',
    credit: '模型账户余额不足。请充值后再试。',
    limit: '模型已达用量上限。请稍后再试。',
    outage: '无法连接模型。请稍后再试。',
  },
  noPlan: '组长没有提出计划。',

  storeInUse: (path) => `另一个 teamlead 正在使用 ${path}。请先停止它，或为这一个单独设置 TEAMLEAD_DATA。`,
  storeUnwritable: (path, cause) => `无法写入 ${path}（${cause}）。请确认磁盘还有空间，且该文件夹可写。`,
  storeDamaged: (path, cause) => `${path} 已损坏（${cause}），文件未作改动。请从备份恢复，或把它移走后重新开始。`,
  storeForeign: (path) => `${path} 不是 teamlead 的数据库，文件未作改动。请把它移走，或另选 TEAMLEAD_DATA。`,
  storeNewer: (path, format, readable) =>
    `${path} 由更新版本的 teamlead 写入（格式 ${format}，当前版本只能读取 ${readable}），文件未作改动。请升级 teamlead。`,

  discord: {
    token: () =>
      'Discord 拒绝了这个令牌。请打开 https://discord.com/developers/applications ，在 Bot 页面点击 Reset Token，再把 DISCORD_TOKEN 设为新令牌。',
    intent: () => 'Discord 拒绝了 Message Content 权限。请在开发者门户的 Bot 页面开启它，或重新启动以不使用它。',
    unreachable: ({ apiUrl, detail }) =>
      `无法连接 Discord（${apiUrl}：${detail}）。请检查网络和 DISCORD_API_URL；如需代理，请设置 HTTPS_PROXY。`,
    refused: ({ apiUrl, detail }) =>
      `Discord 拒绝了机器人（${detail}）。请确认 DISCORD_API_URL（${apiUrl}）是 Discord 的 API，且 DISCORD_TOKEN 是机器人的令牌。`,
    closed: ({ detail }) => `Discord 永久关闭了网关连接（代码 ${detail}）。请升级 teamlead。`,
  },
};
