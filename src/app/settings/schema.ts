import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { readList, readModel, readTimeRange, tidy } from '../../core/parse-input.ts';
import { permissionMode, timeRange } from '../../core/values.ts';
import { attempt } from '../../system/errors.ts';

const text = z.string().overwrite(tidy);
const word = text.toLowerCase();
const list = text.transform((typed) => readList(typed.replaceAll(' ', ',')));
const webUrl = z.url({ protocol: /^https?$/ });

/** An id may be pasted as a mention: `<@123>`, `<@&123>`. */
const id = z
  .string()
  .overwrite((typed) => typed.replace(/^<@[!&]?(\d+)>$/, '$1'))
  .regex(/^\d{1,20}$/);

const model = text.transform((typed) => attempt(() => readModel(typed))).pipe(z.string());

/** A Windows path is refused, since `C:` would silently become a folder inside the working folder. */
const folder = z
  .string()
  .refine((path) => !/^[a-z]:[\\/]/i.test(path))
  .transform((path) => resolve(path.replace(/^(?:[~～]|\$HOME|\$\{HOME\})(?=\/|$)/, homedir)));

/** A comma is refused, since `1,500` is one and a half in much of the world. */
const dollars = text
  .overwrite((typed) => typed.replace(/^\$ ?| ?(?:\$|usd)$/gi, ''))
  .regex(/^\d*\.?\d+$/)
  .transform(Number)
  .pipe(z.number().positive());

export const settingsSchema = z.object({
  DISCORD_TOKEN: text
    .overwrite((typed) => typed.replace(/^Bot /i, ''))
    .regex(/^[!-~]+$/)
    .optional(),
  DISCORD_API_URL: text
    // discord.js adds the version itself.
    .overwrite((url) => url.replace(/(?:\/v\d+)?\/*$/, ''))
    .pipe(webUrl)
    .default('https://discord.com/api'),
  TEAMLEAD_PROJECTS: folder.refine((path) => attempt(() => statSync(path).isDirectory())).optional(),
  TEAMLEAD_USERS: list.pipe(z.array(id)).default([]),
  TEAMLEAD_ROLES: list.pipe(z.array(id)).default([]),
  TEAMLEAD_DATA: folder.prefault('~/.teamlead'),
  TEAMLEAD_MAX_RUNNING: text.transform(Number).pipe(z.int().nonnegative()).default(8),
  TEAMLEAD_QUEUE_URL: text
    .pipe(z.url({ protocol: /^rediss?$/ }))
    .refine((url) => URL.parse(url)?.password && attempt(() => decodeURIComponent(url)))
    .optional(),
  TEAMLEAD_MODEL: model.optional(),
  TEAMLEAD_LEAD_MODEL: model.optional(),
  TEAMLEAD_BUDGET_USD: dollars.default(25),
  TEAMLEAD_PERMISSIONS: word.pipe(permissionMode).default('guarded'),
  TEAMLEAD_INHERIT: list.pipe(z.array(word.pipe(z.enum(['memory', 'skills', 'mcp'])))).default([]),
  TEAMLEAD_QUIET_HOURS: text.transform(readTimeRange).pipe(timeRange).optional(),
  TEAMLEAD_TRANSCRIBE_URL: text.pipe(webUrl).optional(),
  TEAMLEAD_TRANSCRIBE_KEY: text.regex(/^[!-~]+$/).optional(),
  TEAMLEAD_TRANSCRIBE_MODEL: text.default('whisper-1'),
  GH_TOKEN: text.regex(/^[!-~]+$/).optional(),
  GITHUB_API_URL: text
    .overwrite((url) => url.replace(/\/+$/, ''))
    .pipe(webUrl)
    .default('https://api.github.com'),
  HTTPS_PROXY: text
    .overwrite((url) => (url.includes('://') ? url : `http://${url}`))
    .pipe(webUrl)
    .optional(),
  NO_PROXY: list.transform((hosts) => hosts.join(',')).optional(),
  LOG_LEVEL: word.pipe(z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'])).default('info'),
});

/** A bot with no slots of its own needs workers. */
export const usableSettings = settingsSchema.refine(
  (settings) => settings.TEAMLEAD_MAX_RUNNING > 0 || settings.TEAMLEAD_QUEUE_URL,
  { path: ['TEAMLEAD_MAX_RUNNING'] },
);

export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(settingsSchema.shape, name);
}
