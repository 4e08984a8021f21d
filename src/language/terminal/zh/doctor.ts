import { listOf } from '../../phrasing.ts';
import type { doctor as english } from '../en/doctor.ts';

export const doctor: typeof english = {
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

  gitWorks: (version) => `已安装 git ${version}。`,
  noGit: (oldest) => `未找到 git ${oldest} 或更高版本。请安装（apt install git；macOS 上用 xcode-select --install）。`,
  sandboxWorks: '沙箱可以正常运行。',
  noSandbox: ({ missing, detail }) =>
    `沙箱无法运行，成员执行命令前会先询问。${
      missing
        ? `未安装 ${missing}。请用包管理器安装 bubblewrap、socat 和 ripgrep。`
        : `在 Linux 上请允许用户命名空间（Ubuntu 24.04：sysctl kernel.apparmor_restrict_unprivileged_userns=0）。（${detail}）`
    }`,

  projects: (folder, count) => `${folder} 中有 ${count} 个项目。`,
  noProjects: (folder) => `${folder} 的子目录中没有 git 仓库。请把 TEAMLEAD_PROJECTS 设为各仓库的上一级目录。`,
  projectsUnset: '把 TEAMLEAD_PROJECTS 设为存放仓库的目录后，团队才能在你的仓库上工作。',
};
