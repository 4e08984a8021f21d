import { isInteractive } from '../../app/installation.ts';
import { readVariables } from '../../app/settings/load.ts';

export async function startOrSetUp(): Promise<void> {
  if (isInteractive() && !readVariables().DISCORD_TOKEN) await (await import('../setup/first-run.ts')).firstRun();
  else await (await import('../../app/start.ts')).start();
}
