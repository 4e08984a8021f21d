import type { setup as english } from '../en/setup.ts';

export const setup: typeof english = {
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
};
