import { readEnvFile } from '../../app/settings/env-file.ts';
import { isWorkerOnly, loadConfiguration, loadWorkerConfiguration, readVariables } from '../../app/settings/load.ts';
import { isSettingName } from '../../app/settings/schema.ts';
import { BINARY, wording } from '../../app/terminal.ts';
import { readMachineName } from '../../app/workers/machine-name.ts';
import { searchPath } from '../../system/environment.ts';
import { forShell } from '../for-shell.ts';
import { launchdUnit, systemdUnit } from './units.ts';

/** The unit goes to standard output and the advice to standard error, so that the first can be redirected to a file. */
export function service({ worker, name }: { worker?: boolean; name?: string }): void {
  const isWorker = worker || name !== undefined || isWorkerOnly();
  const { paths, env } = isWorker ? loadWorkerConfiguration() : loadConfiguration();
  // The name is fixed in the unit, since a laptop's host name changes with its network.
  const named = isWorker ? ['--name', readMachineName(name)] : [];
  const teamlead = [process.execPath, BINARY];
  const unit = (process.platform === 'darwin' ? launchdUnit : systemdUnit)({
    name: isWorker ? 'teamlead-worker' : 'teamlead',
    // A worker does not log in to Discord, and has only minutes before its tasks go elsewhere.
    restartSeconds: isWorker ? 5 : undefined,
    command: [...teamlead, isWorker ? 'worker' : 'start', ...named],
    workingFolder: process.cwd(),
    searchPath: searchPath(env),
    home: paths.home,
  });
  console.log(unit.text);

  const steps = unit.enable([...teamlead, 'service', ...named].map(forShell).join(' '));
  console.error(`\n${[(isWorker ? wording.workers : wording.service).howToEnable, ...steps].join('\n  ')}`);
  const missing = setOnlyInThisShell();
  if (missing.length > 0) console.error(`\n${wording.service.notInFile(missing)}`);
}

/** A unit can be read by other users, so no setting is copied into it. */
function setOnlyInThisShell(): string[] {
  const inFile = Object.keys(readEnvFile()).map((name) => name.toUpperCase());
  return Object.keys(readVariables())
    .filter((name) => isSettingName(name) || /^(ANTHROPIC_|CLAUDE_CODE_(USE_|OAUTH_))/.test(name))
    .filter((name) => !inFile.includes(name));
}
