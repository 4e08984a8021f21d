import { listOf } from '../../phrasing.ts';
import type { running as english } from '../en/running.ts';

export const running: typeof english = {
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
    service: '输出让机器人常驻运行的 systemd 或 launchd 配置',
  },
  control: {
    notRunning: (folder) => `${folder} 上没有正在运行的机器人。请先启动它，或把 TEAMLEAD_DATA 设为它的数据目录。`,
    noAnswer: (cause) => `机器人没有回应（${cause}）。请查看它的日志；如已卡住，请重启。`,
    otherVersion: '正在运行的机器人是另一个版本的 teamlead。请重启它。',
    noTeams: '还没有团队。请在 Discord 里用 /team create 创建。',
    whichTeam: (known) => `有多个团队。请加上 --team 并选择其一：${listOf(known, '、')}。`,
    notAFile: (path) => `${path} 不是可读取的文件。请检查 --file 后面的路径。`,
  },
  status: {
    decisions: (count) => `Discord 里待决定的事项：${count}`,
  },
  service: {
    howToEnable: '把机器人作为服务运行：',
    notInFile: (names) => `服务看不到当前 shell 的环境变量。请把这些写入 .env：${listOf(names, '、')}`,
  },
};
