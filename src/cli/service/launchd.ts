import { join } from 'node:path';
import { EXIT } from '../../app/failure.ts';
import { type Launch, RESTART_SECONDS, type Unit } from './unit.ts';

const FILE = '~/Library/LaunchAgents/teamlead.plist';
const LOG = 'Library/Logs/teamlead.log';

/** launchd restarts after any exit but 0, so this reports a wrong setting as 0. It also passes a stop on to the bot. */
export const SUPERVISOR = `"$@" & trap 'kill $!; wait $!; exit 0' TERM; wait $!; code=$?; [ $code = ${EXIT.misconfigured} ] || exit $code`;

export function launchdUnit({ command, workingFolder, searchPath, home }: Launch): Unit {
  const logFile = join(home, LOG);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>teamlead</string>
  <key>ProgramArguments</key>
  <array>
    ${['/bin/sh', '-c', SUPERVISOR, 'teamlead', ...command].map(string).join('\n    ')}
  </array>
  <key>WorkingDirectory</key>${string(workingFolder)}
  <key>EnvironmentVariables</key><dict><key>PATH</key>${string(searchPath)}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>StandardOutPath</key>${string(logFile)}
  <key>StandardErrorPath</key>${string(logFile)}
</dict>
</plist>`;
  return {
    text,
    enable: (print) => [
      'mkdir -p ~/Library/LaunchAgents',
      `${print} > ${FILE}`,
      `launchctl bootstrap gui/$(id -u) ${FILE}`,
      `tail -f ~/${LOG}`,
    ],
  };
}

function string(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
}
