import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import type { Receipt } from '../../core/events.ts';
import { headline } from '../../core/parse-input.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Message, RunReport } from '../../core/runs/record.ts';
import { STEP_LENGTH } from '../../core/tasks/queries.ts';
import type { Task } from '../../core/tasks/record.ts';
import type { Signature } from '../../core/values.ts';
import type { Clock } from '../../system/clock.ts';
import { attempt } from '../../system/errors.ts';
import type { JobFolders } from '../../system/paths.ts';
import type { Conversation } from '../claude/conversation.ts';
import { bringAttachments, paragraphs } from '../claude/prompt-text.ts';
import { transcriptFolder } from '../claude/provider.ts';
import type { Session } from '../claude/session.ts';
import { CARRY_ON, markOf, wordMessage } from './prompts/messages.ts';

/** One run's connection to the engine: events go out, and the task's inbox comes in. Both are plain data. */
export interface RunChannel {
  submit(event: RunReport): Promise<Receipt>;
  /** Submits an event that may open a decision and, if it does, holds until that is settled. One at a time. */
  consult(event: RunReport): Promise<{ receipt: Receipt; answer?: Message }>;
  /** Starts the conversation with what it has yet to hear, then passes on each message as it arrives. */
  connect(session: Session, start: { brief?: string; told?: string }): Promise<void>;
  takenUp(sessionMessage: string): void;
  /** Takes what the model has read out of the inbox. Until then, a new run would be sent it again. */
  confirm(): Promise<void>;
  /** Whether Claude Code holds a message that will start another turn. */
  hasQueued(): boolean;
}

export function openRunChannel(
  job: JobOf<'run'>,
  context: JobContext<JobOf<'run'>>,
  folders: JobFolders,
  onError: (error: unknown) => void,
): RunChannel {
  const signed: Signature = { task: job.task.id, attempt: job.task.attempt };
  const handled = new Set<string>();
  const queued = new Map<string, string[]>();
  const read: string[] = [];
  const consultations = new PQueue({ concurrency: 1 });
  const deliveries = new PQueue({ concurrency: 1 });
  let onInboxChange = (): void => {};

  const submit = (event: RunReport): Promise<Receipt> => context.submit({ ...event, ...signed });
  const inbox = (): Message[] => context.current().task.conversation.inbox;

  function answerTo(decision: string): Promise<Message> {
    // If the run ends first this never settles: the held call must not be told that it failed.
    return new Promise((resolve) => {
      onInboxChange = () => {
        const message = inbox().find(({ id }) => id === decision);
        if (!message) return;
        onInboxChange = () => {};
        if (answersHeldCall(message)) read.push(message.id);
        resolve(message);
      };
      onInboxChange();
    });
  }

  function deliver(session: Session, messages: Message[], opening?: string): Promise<void> {
    for (const { id } of messages) handled.add(id);
    return deliveries.add(async () => {
      await bringAttachments(
        folders,
        messages.flatMap(({ body }) => (body.kind === 'user' ? body.files : [])),
      );
      const text = paragraphs(opening, ...messages.map((message) => wordMessage(message, folders)));
      queued.set(
        session.say(text),
        messages.map(({ id }) => id),
      );
    });
  }

  return {
    submit,
    consult: (event) =>
      consultations.add(async () => {
        const receipt = await submit(event);
        return { receipt, answer: receipt.kind === 'asking' ? await answerTo(receipt.decision) : undefined };
      }),
    connect(session, { brief, told }) {
      const { toSend, alreadyTold } = backlogOf(context.current().task, told);
      for (const { id } of alreadyTold) {
        handled.add(id);
        read.push(id);
      }
      context.onChange(() => {
        onInboxChange();
        const fresh = inbox().filter((message) => !handled.has(message.id) && !answersHeldCall(message));
        if (fresh.length > 0) deliver(session, fresh).catch(onError);
      });
      return deliver(session, toSend, brief ?? (toSend.length > 0 ? undefined : CARRY_ON));
    },
    takenUp(sessionMessage) {
      read.push(...(queued.get(sessionMessage) ?? []));
      queued.delete(sessionMessage);
    },
    async confirm() {
      if (read.length > 0) await submit({ type: 'delivered', messages: read.splice(0) });
    },
    hasQueued: () => queued.size > 0,
  };
}

/** These become the result of the call that waits for them. */
function answersHeldCall({ body }: Message): boolean {
  return ['answer', 'approved', 'denied', 'executed'].includes(body.kind);
}

const STEP_DELAY_MS = 200;

/** A step is only for show, so it is stored once its call is under way, and not at all if another has followed. */
export function createStepReporter(
  channel: RunChannel,
  clock: Clock,
  onError: (error: unknown) => void,
): (step: string) => void {
  let latest: string | undefined;

  function report(): void {
    channel.submit({ type: 'stepped', step: headline(latest ?? '', STEP_LENGTH) }).catch(onError);
    latest = undefined;
  }
  return (step) => {
    if (latest === undefined) clock.after(STEP_DELAY_MS, report);
    latest = step;
  };
}

interface Backlog {
  toSend: Message[];
  /** Still in the inbox, though the conversation has them. */
  alreadyTold: Message[];
}

/**
 * What a run starts with. The store and Claude Code's transcript are written at different moments, so after a kill
 * either can be ahead of the other. The transcript decides, since it is all that the model will remember.
 */
function backlogOf({ conversation: { history, inbox } }: Task, told: string | undefined): Backlog {
  if (told === undefined) return { toSend: inbox, alreadyTold: [] };
  const isTold = (message: Message): boolean => told.includes(markOf(message));
  return { toSend: [...history, ...inbox].filter((message) => !isTold(message)), alreadyTold: inbox.filter(isTold) };
}

/** A message that arrives in mid-turn is an attachment. Other entries also quote messages that were only queued. */
const spokenToModel = z.object({ type: z.enum(['user', 'attachment']) });

/** What the model will remember having been told when this conversation is resumed. Unset if that is not known. */
export async function readTold({ provider, cwd, resume }: Conversation): Promise<string | undefined> {
  if (!resume) return undefined;
  const path = join(transcriptFolder(provider, cwd), `${resume}.jsonl`);
  const transcript = await readFile(path, 'utf8').catch(() => undefined);
  // A kill can leave the last entry half written.
  return transcript
    ?.split('\n')
    .filter((entry) => attempt(() => spokenToModel.safeParse(JSON.parse(entry)).success))
    .join('\n');
}
