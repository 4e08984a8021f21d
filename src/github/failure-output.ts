import { z } from 'zod';
import { messageOf } from '../system/errors.ts';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { GitHubOutage, isRefusal } from './errors.ts';
import { endOfLog, LONGEST_OUTPUT } from './log-end.ts';
import { Text } from './schemas.ts';
import { shorten } from './shorten.ts';
import type { FailedJob, Repository } from './types.ts';

const DOWNLOAD_TIMEOUT_MS = 120_000;

const CheckRun = z.object({ output: z.object({ title: Text, summary: Text, text: Text }) });

export async function failureOutput(api: Api, repository: Repository, job: FailedJob): Promise<string> {
  if (job.kind === 'status' || job.kind === 'workflow') return job.summary;
  const log = job.kind === 'actions' && (await readLog(api, repository, job.id));
  if (log) return log;
  const { output } = await api.get(`${pathOf(repository)}/check-runs/${job.id}`, CheckRun);
  return (
    shorten([output.title, output.summary, output.text].filter(Boolean).join('\n\n'), LONGEST_OUTPUT) || job.summary
  );
}

/** Nothing if the log has expired, was never written, or is not for this token to read. */
async function readLog(api: Api, repository: Repository, jobId: number): Promise<string | undefined> {
  try {
    return await download(await api.locate(`${pathOf(repository)}/actions/jobs/${jobId}/logs`), api.signal);
  } catch (error) {
    if (isRefusal(error, 403, 404, 410)) return undefined;
    throw error;
  }
}

async function download(url: string, signal: AbortSignal): Promise<string | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]) });
    if (response.ok && response.body) return await endOfLog(response.body.pipeThrough(new TextDecoderStream()));
    await response.body?.cancel();
    if (response.status < 500) return undefined;
    throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    signal.throwIfAborted();
    // The rest of the address is a key to the log.
    throw new GitHubOutage(`${new URL(url).host}: ${messageOf(error)}`, { cause: error });
  }
}
