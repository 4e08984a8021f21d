export const workers = {
  help: {
    worker: "run the bot's tasks on this machine",
    name: "the worker's name; the host name if left out",
    doctor: 'check what a worker needs instead',
    service: 'keep a worker running instead',
  },
  noQueue: (file: string): string =>
    `A worker needs TEAMLEAD_QUEUE_URL. Put the same value as the bot's in ${file} (see docs/workers.md).`,
  noSlots: 'TEAMLEAD_MAX_RUNNING is 0, which leaves a worker nothing to do. Set it to 1 or more.',
  badName: (cause: string): string =>
    `This machine's name cannot be used. ${cause} A worker takes another with --name.`,
  folderInUse: (folder: string): string =>
    `Another worker is running on ${folder}. Stop it, or give this one its own TEAMLEAD_DATA.`,
  needsSandbox: 'a worker cannot start',
  noCredentials: 'No model credentials were found. Set ANTHROPIC_API_KEY in .env, then start the worker anew.',
  howToEnable: 'To run the worker as a service:',

  checking: 'Checking the queue, the model, git and the sandbox…',
  queueWorks: 'The queue accepts its password.',
  botFound: (name: string): string => `The queue accepts its password, and the bot on ${name} is there.`,
  noBot: 'The queue accepts its password, but no bot is there. Start the bot with the same TEAMLEAD_QUEUE_URL.',
  unreachable: (host: string, cause: string): string =>
    `The queue at ${host} cannot be reached (${cause}). Check that Valkey or Redis runs there, and TEAMLEAD_QUEUE_URL.`,

  rejections: {
    'wrong-password': (): string => 'The queue turned down the password. Correct it in TEAMLEAD_QUEUE_URL.',
    'other-bot': ({ name }: { name: string }): string =>
      `Another bot, on ${name}, is using this queue. Stop it, or give this bot a queue of its own: another database, such as /1 at the end of TEAMLEAD_QUEUE_URL, will do.`,
    'name-taken': ({ name }: { name: string }): string =>
      `Another worker is already named ${name}. Give this one its own name with --name, or try again half a minute after the other has stopped.`,
    'name-of-bot': ({ name }: { name: string }): string =>
      `${name} is the name of the bot's own machine. Give this worker another with --name.`,
    'other-version': ({ ours, theirs }: { ours: string; theirs: string }): string =>
      `This is version ${ours} of teamlead, and the bot on the queue is version ${theirs}. Install the same version on every machine.`,
    'too-many': ({ most }: { most: number }): string =>
      `The bot already knows ${most} workers, which is its limit. Use the name of one that is gone.`,
  },
};
