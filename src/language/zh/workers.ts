import type { workers as english } from '../en/workers.ts';

export const workers: typeof english = {
  help: {
    worker: '在这台机器上运行机器人的任务',
    name: '工作机的名称；不填则用主机名',
    doctor: '改为检查工作机所需的条件',
    service: '改为让工作机常驻运行',
  },
  noQueue: (file) => `工作机需要 TEAMLEAD_QUEUE_URL。请把与机器人相同的值写入 ${file}（参见 docs/workers.md）。`,
  noSlots: 'TEAMLEAD_MAX_RUNNING 为 0，工作机将无事可做。请设为 1 或更大。',
  badName: (cause) => `这台机器的名称无法使用。${cause}工作机可以用 --name 另取一个名称。`,
  folderInUse: (folder) => `${folder} 上已有另一个工作机在运行。请先停止它，或为这一个单独设置 TEAMLEAD_DATA。`,
  needsSandbox: '工作机无法启动',
  noCredentials: '未找到模型凭据。请在 .env 中设置 ANTHROPIC_API_KEY，然后重新启动工作机。',
  howToEnable: '把工作机作为服务运行：',

  checking: '正在检查队列、模型、git 和沙箱…',
  queueWorks: '队列已接受密码。',
  botFound: (name) => `队列已接受密码，${name} 上的机器人已连接。`,
  noBot: '队列已接受密码，但还没有机器人连接。请用相同的 TEAMLEAD_QUEUE_URL 启动机器人。',
  unreachable: (host, cause) =>
    `无法连接 ${host} 上的队列（${cause}）。请确认那里运行着 Valkey 或 Redis，并检查 TEAMLEAD_QUEUE_URL。`,

  rejections: {
    'wrong-password': () => '队列拒绝了密码。请在 TEAMLEAD_QUEUE_URL 中改正。',
    'other-bot': ({ name }) =>
      `${name} 上的另一个机器人正在使用这个队列。请先停止它，或让这个机器人使用自己的队列：换一个数据库即可，例如在 TEAMLEAD_QUEUE_URL 末尾加上 /1。`,
    'name-taken': ({ name }) => `已有另一个工作机名为 ${name}。请用 --name 另取名称，或在它停止半分钟后再试。`,
    'name-of-bot': ({ name }) => `${name} 是机器人所在机器的名称。请用 --name 为这个工作机另取名称。`,
    'other-version': ({ ours, theirs }) =>
      `这里的 teamlead 是 ${ours} 版，而队列上的机器人是 ${theirs} 版。请在每台机器上安装相同的版本。`,
    'too-many': ({ most }) => `机器人已记录 ${most} 个工作机，达到了上限。请沿用一个已离开的工作机的名称。`,
  },
};
