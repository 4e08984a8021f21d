import { readEnvFile } from '../../app/settings/env-file.ts';
import { loadConfiguration, readVariables } from '../../app/settings/load.ts';
import { isSettingName } from '../../app/settings/schema.ts';
import { BINARY, wording } from '../../app/terminal.ts';
import { searchPath } from '../../system/environment.ts';
import { forShell } from '../for-shell.ts';
import { launchdUnit, systemdUnit } from './units.ts';

/** The unit goes to standard output and the advice to standard error, so that the first can be redirected to a file. */
export function service(): void {
  const { paths, env } = loadConfiguration();
  const teamlead = [process.execPath, BINARY];
  const unit = (process.platform === 'darwin' ? launchdUnit : systemdUnit)({
    command: [...teamlead, 'start'],
    workingFolder: process.cwd(),
    searchPath: searchPath(env),
    home: paths.home,
  });
  console.log(unit.text);

  const steps = unit.enable([...teamlead, 'service'].map(forShell).join(' '));
  console.error(`\n${[wording.service.howToEnable, ...steps].join('\n  ')}`);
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
