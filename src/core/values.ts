import { z } from 'zod';

export const language = z.enum(['en', 'zh']);
export type Language = z.infer<typeof language>;

/** Tightest first. */
export const permissionMode = z.enum(['strict', 'guarded', 'bypass']);
export type PermissionMode = z.infer<typeof permissionMode>;

/** How hard a model thinks. */
export const effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof effort>;

/** Minutes since local midnight. It runs over midnight if `to` is the smaller. */
export const timeRange = z.object({ from: z.number(), to: z.number() });
export type TimeRange = z.infer<typeof timeRange>;

export const user = z.object({ id: z.string(), name: z.string() });
export type User = z.infer<typeof user>;

/** A pull request on GitHub. Repositories are written `owner/name`, and reached as the project's `remote` is. */
export const pullRequestPlace = z.object({
  remote: z.string(),
  repository: z.string(),
  number: z.number(),
  url: z.string(),
  headRepository: z.string(),
  headBranch: z.string(),
});
export type PullRequestPlace = z.infer<typeof pullRequestPlace>;

/** An issue or a pull request that the user linked to. */
const link = z.object({
  repository: z.string(),
  number: z.number(),
  title: z.string(),
  isOpenIssue: z.boolean(),
  /** Set for a pull request that is open. */
  place: pullRequestPlace.optional(),
});

/** A file that the bot keeps in its own data folder. With a `link`, it holds the text of what that points to. */
export const storedFile = z.object({ name: z.string(), path: z.string(), bytes: z.number(), link: link.optional() });
export type StoredFile = z.infer<typeof storedFile>;

export const artifact = z.union([storedFile, z.object({ url: z.string() })]);
export type Artifact = z.infer<typeof artifact>;

/** Something beyond the sandbox that can be opened to it: a host, a port of this machine, or a folder to read. */
const opening = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('host'), host: z.string() }),
  z.object({ kind: z.literal('port'), port: z.number() }),
  z.object({ kind: z.literal('read'), path: z.string() }),
]);
export type Opening = z.infer<typeof opening>;

/** What the user has opened to one task, and the hosts that they refused it. */
export const access = z.object({
  hosts: z.array(z.string()),
  ports: z.array(z.number()),
  read: z.array(z.string()),
  deniedHosts: z.array(z.string()),
});
export type Access = z.infer<typeof access>;

/** A variable for a team's commands. With no `value`, it comes from the bot's environment and is masked. */
export const variable = z.object({ name: z.string(), value: z.string().optional() });
export type Variable = z.infer<typeof variable>;

/** Something that needs the user's consent. A grant matches only an action that is equal in every field. */
export const action = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    sandboxed: z.boolean(),
    /** For a `wait`, which runs it again and again. */
    polled: z.literal(true).optional(),
    background: z.literal(true).optional(),
    timeoutMs: z.number().optional(),
  }),
  ...opening.options,
  z.object({ kind: z.literal('fetch'), host: z.string(), url: z.string() }),
  z.object({ kind: z.literal('write'), tool: z.string(), path: z.string(), input: z.string() }),
  z.object({ kind: z.literal('tool'), tool: z.string(), input: z.string() }),
]);
export type Action = z.infer<typeof action>;

/** What **Always allow** covers. */
export const scope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('prefix'), words: z.array(z.string()), sandboxed: z.boolean() }),
  z.object({ kind: z.literal('command'), command: z.string(), sandboxed: z.boolean() }),
  ...opening.options,
  z.object({ kind: z.literal('write'), path: z.string() }),
  z.object({ kind: z.literal('tool'), tool: z.string() }),
]);
export type Scope = z.infer<typeof scope>;

/** `commit` as it differs from `start`, the point where it left the team's base. */
export const changes = z.object({
  start: z.string(),
  commit: z.string(),
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  hasRemote: z.boolean(),
});
export type Changes = z.infer<typeof changes>;

/** `refused`: the provider turns the account's requests down for a reason of its own, such as a spend cap or a region. */
export const modelTrouble = z.enum(['limit', 'outage', 'credentials', 'credit', 'refused']);
export type ModelTrouble = z.infer<typeof modelTrouble>;

/** Where a team's posts go, and in which language. */
export interface Destination {
  guildId: string;
  channelId: string;
  language: Language;
}

/** What every event from an allowed user carries. Names and text in it are as typed. */
export interface FromUser {
  by: User;
  /** The Discord message that this came from, so that it is handled once. */
  source?: { channelId: string; messageId: string };
}

export interface Words {
  text: string;
  files: StoredFile[];
}

/** Marks an event as coming from a task's job. The event is dropped unless `attempt` is the task's current one. */
export interface Signature {
  task: string;
  attempt: number;
}

export const leftOn = z.object({ task: z.string(), number: z.number(), machine: z.string() });

/** A worker numbers its charges, since it sends one again if the bot died before answering. */
export const chargeNumber = z.object({ boot: z.string(), serial: z.number() });
export type ChargeNumber = z.infer<typeof chargeNumber>;
