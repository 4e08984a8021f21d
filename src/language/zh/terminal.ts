import type { terminal as english } from '../en/terminal.ts';
import { listOf } from '../phrasing.ts';

import { workers } from './workers.ts';

export const terminal: typeof english = {
  workers,
  help: {
    about: '带领 Claude Code 智能体团队的 Discord 机器人。',
    settings: '设置来自环境变量，或当前目录下的 .env。',
    titles: { 'Usage:': '用法：', 'Options:': '选项：', 'Commands:': '命令：', 'Arguments:': '参数：' },
    help: '显示帮助',
    version: '显示版本号',
    start: '运行机器人',
    setup: '一步步在 Discord 上创建机器人并写好 .env',
    doctor: '检查 Discord、模型、git 和沙箱',
    status: '显示运行中的机器人的各个团队',
    json: '输出 JSON，供脚本使用',
    logs: '显示某个成员或全部成员日志的末尾',
    follow: '持续输出新的内容',
    notify: '在团队的频道里发一条消息',
    team: '哪个团队；有多个团队时必填',
    file: '附上一个文件',
    assign: '给团队分配任务',
    member: '由谁来做；不填则交给最先空闲的成员',
    wip: '从当前检出中未提交的改动开始，这些改动保持不变',
    take: '停止任务并保存其工作，然后给出在 Claude Code 中继续的命令',
    service: '输出让机器人常驻运行的 systemd 或 launchd 配置',
  },
  control: {
    notRunning: (folder) =>
      `${folder} 上没有正在运行的机器人。请先启动它，或把 TEAMLEAD_DATA 设为它的数据目录。工作进程无法代它回答。`,
    noAnswer: (cause) => `机器人没有回应（${cause}）。请查看它的日志；如已卡住，请重启。`,
    otherVersion: '正在运行的机器人是另一个版本的 teamlead。请重启它。',
    noTeams: '还没有团队。请在 Discord 里用 /team create 创建。',
    whichTeam: (known) => `有多个团队。请加上 --team 并选择其一：${listOf(known, '、')}。`,
    notAFile: (path) => `${path} 不是可读取的文件。请检查 --file 后面的路径。`,
  },
  status: {
    waiting: 'Discord 里等你处理的事项：',
  },
  take: {
    stopped: (number) => `#${number} 已停止。`,
    saved: (number, branch) => `#${number} 的工作在分支 ${branch} 上。`,
    nothingSaved: (number) => `#${number} 没有留在分支上的未合并工作。`,
    onWorker: (name) => `它的对话留在 ${name} 上，因此这里的 Claude Code 会从头开始。`,
    workerAway: (name) => `${name} 没有响应，上面可能有更新的改动。它恢复后会自动保存。`,
    stashAndCarryOn: '要 stash 未提交的改动并继续，请运行：',
    carryOn: '要继续，请运行：',
  },
  service: {
    howToEnable: '把机器人作为服务运行：',
    notInFile: (names) => `服务看不到当前 shell 的环境变量。请把这些写入 .env：${listOf(names, '、')}`,
  },
  doctor: {
    checking: '正在检查 Discord、模型、git 和沙箱…',
    healthy: '一切就绪，可以运行。',
    unhealthy: (failures, teamlead) => `有 ${failures} 个问题需要解决。解决后请再次运行“${teamlead} doctor”。`,

    signedIn: (name) => `Discord 已接受 ${name} 的令牌。`,
    intentOn: 'Message Content 权限已开启。',
    intentOff: (page) =>
      `Message Content 权限未开启，机器人读不到你在子区里写的消息（“回复”按钮仍可用）。请在此开启 Message Content Intent：${page}`,
    endpointSet: (page) => `Discord 正把命令发往一个网址，而不是机器人。请在此清空 Interactions Endpoint URL：${page}`,
    noServer: (link) => `机器人还没有加入任何服务器。邀请链接：${link}`,
    channelsUsable: (server, count) => `机器人可以在 ${server} 的 ${count} 个频道里工作。`,
    noChannel: (server) => `${server} 没有文字频道。请新建一个供机器人使用。`,
    permissionsMissing: (server, channels, missing) =>
      `机器人在 ${server} 的 ${listOf(channels, '、')} 缺少权限：${listOf(missing, '、')}。如需在那里使用，请在“编辑频道 → 权限”中为它的身份组开启。`,

    modelWorks: '模型可以正常回答。',
    noCredentials: '未找到模型凭据。请在 .env 中设置 ANTHROPIC_API_KEY，然后重新启动机器人。',
    modelUnreachable: '无法连接模型。请检查网络和 ANTHROPIC_BASE_URL；如需代理，请设置 HTTPS_PROXY。',
    modelFails: (cause) =>
      `模型没有回答（${cause}）。请检查 ANTHROPIC_API_KEY；如设置了 ANTHROPIC_BASE_URL 或 TEAMLEAD_MODEL，也请一并检查。`,

    gitHubWorks: (login) => `GitHub 接受 ${login} 的令牌。`,
    noGitHubToken: '有项目托管在 GitHub 上，但没有令牌。要读取 issue 并跟进 PR，请设置 GH_TOKEN 或运行 gh auth login。',
    gitHubClosed: (names) => `GitHub 令牌无法读取 ${listOf(names, '、')}。请为它授予权限。`,
    gitHubFails: (cause) => `GitHub 没有接受令牌（${cause}）。请检查 GH_TOKEN 和 GITHUB_API_URL。`,

    gitWorks: (version) => `已安装 git ${version}。`,
    noGit: (oldest) =>
      `未找到 git ${oldest} 或更高版本。请安装（apt install git；macOS 上用 xcode-select --install）。`,
    sandboxWorks: '沙箱可以正常运行。',
    noSandbox: ({ missing, detail }, effect = '成员执行命令前会先询问') =>
      `沙箱无法运行，${effect}。${
        missing
          ? `未安装 ${missing}。请用包管理器安装 ${missing === 'bwrap' ? 'bubblewrap' : missing}。`
          : `在 Linux 上请允许用户命名空间（Ubuntu 24.04：sysctl kernel.apparmor_restrict_unprivileged_userns=0）。（${detail}）`
      }`,

    projects: (folder, count) => `${folder} 中有 ${count} 个项目。`,
    noProjects: (folder) => `${folder} 的子目录中没有 git 仓库。请把 TEAMLEAD_PROJECTS 设为各仓库的上一级目录。`,
    projectsUnset: '把 TEAMLEAD_PROJECTS 设为存放仓库的目录后，团队才能在你的仓库上工作。',
  },
  settings: {
    noToken: (file, teamlead) =>
      `未设置 DISCORD_TOKEN。请运行“${teamlead} setup”，或把机器人令牌写入 ${file}（参见 .env.example）。`,
    unreadable: (file, cause) => `无法读取 ${file}（${cause}）。请确认它是可读的文件。`,
    invalid: (name, value, expected) => `${name} ${value === undefined ? '' : `的值是“${value}”，但`}应为${expected}。`,
    whereToFix: (file) => `请在 ${file} 或环境变量中改正（环境变量优先）。`,
    unknown: (name) => `${name} 不是有效的设置项，已忽略。正确的名称见 .env.example。`,
    dataUnusable: (folder, cause) =>
      `无法使用数据目录 ${folder}（${cause}）。请把 TEAMLEAD_DATA 设为机器人专用的目录。`,
    folderInUse: '其他程序也在使用它',
    expected: {
      DISCORD_TOKEN: '在 Discord 开发者门户 Bot 页面取得的令牌，写在一行内，不含空格',
      DISCORD_API_URL: '以 http 或 https 开头的网址，例如 https://discord.com/api',
      TEAMLEAD_PROJECTS: '已存在的目录，其子目录是你的 git 仓库',
      TEAMLEAD_USERS: '用逗号分隔的 Discord 用户 ID（开启开发者模式，右键点击用户，复制用户 ID）',
      TEAMLEAD_ROLES: '用逗号分隔的 Discord 身份组 ID（开启开发者模式，右键点击身份组，复制身份组 ID）',
      TEAMLEAD_DATA: '一个目录，例如 ~/.teamlead（在 WSL 中请用 Linux 路径）',
      TEAMLEAD_MAX_RUNNING: '不小于 1 的整数（设置了 TEAMLEAD_QUEUE_URL 的机器人可以为 0）',
      TEAMLEAD_QUEUE_URL: '带密码的 redis 或 rediss 地址，例如 redis://:PASSWORD@host:6379',
      TEAMLEAD_MODEL: '模型别名或 ID，例如 sonnet',
      TEAMLEAD_LEAD_MODEL: '模型别名或 ID，例如 haiku',
      TEAMLEAD_BUDGET_USD: '大于 0 的美元金额，例如 25 或 7.50',
      TEAMLEAD_PERMISSIONS: '以下之一：strict、guarded、bypass',
      TEAMLEAD_INHERIT: '以下任意几项，用逗号分隔：memory、skills、mcp',
      TEAMLEAD_QUIET_HOURS: '一天中两个不同的时刻，例如 23:00-08:00',
      TEAMLEAD_TRANSCRIBE_URL: '兼容 OpenAI 的接口的 http 或 https 地址，例如 https://api.openai.com/v1',
      TEAMLEAD_TRANSCRIBE_KEY: '该服务的密钥，写在一行内，不含空格',
      TEAMLEAD_TRANSCRIBE_MODEL: '该服务的模型名称，例如 whisper-1',
      GH_TOKEN: 'GitHub 令牌，写在一行内，不含空格',
      GITHUB_API_URL: 'http 或 https 地址，例如 https://api.github.com',
      HTTPS_PROXY: '一个 http 或 https 代理，例如 http://127.0.0.1:7890（不支持 SOCKS）',
      NO_PROXY: '用逗号分隔的主机名',
      LOG_LEVEL: '以下之一：trace、debug、info、warn、error、fatal、silent',
    },
  },
  setup: {
    needsTerminal: '设置向导需要在终端里问答。没有终端时，请把 .env.example 复制为 .env 并编辑。',
    firstRun: '还没有 Discord 令牌。你想先做什么？',
    chooseSetup: { label: '设置我自己的机器人', hint: '大约五分钟' },
    chooseDemo: { label: '看演示', hint: '无需账号' },
    yes: '是',
    no: '否',
    cancelled: (teamlead) => `已停止。已回答的内容都已保存，运行“${teamlead} setup”可以继续。`,

    portalTitle: '在 Discord 上创建机器人',
    portalSteps: [
      '1. 打开 https://discord.com/developers/applications',
      '2. 点击 New Application，并起一个名字。',
      '3. 在 Bot 页面开启 Message Content Intent 并保存。',
      '4. 在同一页面点击 Reset Token，复制令牌。',
    ],
    keepToken: '已经设置了 Discord 令牌。要保留吗？',
    askToken: '请粘贴机器人的令牌',
    wrongToken: 'Discord 拒绝了这个令牌。请在 Bot 页面点击 Reset Token，再粘贴新令牌。',
    askingDiscord: '正在询问 Discord',
    askProxy: '如需代理，请输入代理地址；留空则重试。',

    askingModel: '正在请模型回答一个词',
    noKey: '未找到模型凭据。',
    askKey: '请粘贴 Anthropic API 密钥（console.anthropic.com）；留空则稍后再设置',
    askProjects: '你的 git 仓库放在哪个目录？没有可以留空。',

    saved: (file) => `已保存到 ${file}，只有你能读取。`,
    shadowed: (name) => `当前 shell 也设置了 ${name}，它优先于 .env。请运行：unset ${name}`,
    invite: '打开这个链接，把机器人添加到你的服务器：',
    invited: '添加好了吗？接下来会做一次全面检查。',
    next: (start) => `运行“${start}”，然后在 Discord 里输入 /team run。`,
  },
};
