import type { settings as english } from '../en/settings.ts';

export const settings: typeof english = {
  noToken: (file, teamlead) =>
    `未设置 DISCORD_TOKEN。请运行“${teamlead} setup”，或把机器人令牌写入 ${file}（参见 .env.example）。`,
  unreadable: (file, cause) => `无法读取 ${file}（${cause}）。请确认它是可读的文件。`,
  invalid: (name, value, expected) => `${name} ${value === undefined ? '' : `的值是“${value}”，但`}应为${expected}。`,
  whereToFix: (file) => `请在 ${file} 或环境变量中改正（环境变量优先）。`,
  unknown: (name) => `${name} 不是有效的设置项，已忽略。正确的名称见 .env.example。`,
  dataUnusable: (folder, cause) => `无法使用数据目录 ${folder}（${cause}）。请把 TEAMLEAD_DATA 设为机器人专用的目录。`,
  folderInUse: '其他程序也在使用它',
  expected: {
    DISCORD_TOKEN: '在 Discord 开发者门户 Bot 页面取得的令牌，写在一行内，不含空格',
    DISCORD_API_URL: '以 http 或 https 开头的网址，例如 https://discord.com/api',
    TEAMLEAD_PROJECTS: '已存在的目录，其子目录是你的 git 仓库',
    TEAMLEAD_USERS: '用逗号分隔的 Discord 用户 ID（开启开发者模式，右键点击用户，复制用户 ID）',
    TEAMLEAD_ROLES: '用逗号分隔的 Discord 身份组 ID（开启开发者模式，右键点击身份组，复制身份组 ID）',
    TEAMLEAD_DATA: '一个目录，例如 ~/.teamlead（在 WSL 中请用 Linux 路径）',
    TEAMLEAD_MAX_RUNNING: '不小于 1 的整数',
    TEAMLEAD_MODEL: '模型别名或 ID，例如 sonnet',
    TEAMLEAD_LEAD_MODEL: '模型别名或 ID，例如 haiku',
    TEAMLEAD_BUDGET_USD: '大于 0 的美元金额，例如 25 或 7.50',
    TEAMLEAD_PERMISSIONS: '以下之一：strict、guarded、bypass',
    TEAMLEAD_INHERIT: '以下任意几项，用逗号分隔：memory、skills、mcp',
    HTTPS_PROXY: '一个 http 或 https 代理，例如 http://127.0.0.1:7890（不支持 SOCKS）',
    NO_PROXY: '用逗号分隔的主机名',
    LOG_LEVEL: '以下之一：trace、debug、info、warn、error、fatal、silent',
  },
};
