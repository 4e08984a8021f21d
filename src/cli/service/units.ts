import { join } from 'node:path';
import { EXIT } from '../../app/lifetime.ts';

/** How this install is started. */
export interface Launch {
  /** The service's name. A bot and a worker may share a machine. */
  name?: string;
  restartSeconds?: number;
  command: string[];
  workingFolder: string;
  /** A service manager's own PATH is too short for members to find the owner's tools. */
  searchPath: string;
  home: string;
}

export interface Unit {
  text: string;
  /** Shell commands that install and start it, given the command that prints it. */
  enable(print: string): string[];
}

/** Discord resets the token of a bot that logs in 1000 times in a day. At this pace a crash loop reaches 720. */
export const RESTART_SECONDS = 120;

export function systemdUnit({
  name = 'teamlead',
  restartSeconds = RESTART_SECONDS,
  command,
  workingFolder,
  searchPath,
}: Launch): Unit {
  const text = `[Unit]
Description=${name}

[Service]
WorkingDirectory=${escapePercent(workingFolder)}
Environment=${systemdQuote(`PATH=${searchPath}`)}
ExecStart=:${command.map(systemdQuote).join(' ')}
Restart=on-failure
RestartSec=${restartSeconds}
RestartPreventExitStatus=${EXIT.misconfigured}
# teamlead ends its members itself, so that a stop does not count as their crash.
KillMode=mixed
TimeoutStopSec=10
# A member's command that runs out of memory must not take teamlead with it.
OOMPolicy=continue

[Install]
WantedBy=default.target`;
  return {
    text,
    enable: (print) => [
      'mkdir -p ~/.config/systemd/user',
      `${print} > ~/.config/systemd/user/${name}.service`,
      `systemctl --user enable --now ${name}`,
      'loginctl enable-linger',
      `journalctl --user -u ${name} -f`,
    ],
  };
}

function systemdQuote(word: string): string {
  return JSON.stringify(escapePercent(word));
}

/** systemd expands `%` everywhere. The colon before a command keeps it from expanding `$` there. */
function escapePercent(text: string): string {
  return text.replaceAll('%', '%%');
}

/** launchd restarts after any exit but 0, so this reports a wrong setting as 0. It also passes a stop on to the bot. */
export const SUPERVISOR = `"$@" & trap 'kill $!; wait $!; exit 0' TERM; wait $!; code=$?; [ $code = ${EXIT.misconfigured} ] || exit $code`;

export function launchdUnit({
  name = 'teamlead',
  restartSeconds = RESTART_SECONDS,
  command,
  workingFolder,
  searchPath,
  home,
}: Launch): Unit {
  const plist = `~/Library/LaunchAgents/${name}.plist`;
  const log = `Library/Logs/${name}.log`;
  const logFile = join(home, log);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${name}</string>
  <key>ProgramArguments</key>
  <array>
    ${['/bin/sh', '-c', SUPERVISOR, 'teamlead', ...command].map(plistString).join('\n    ')}
  </array>
  <key>WorkingDirectory</key>${plistString(workingFolder)}
  <key>EnvironmentVariables</key><dict><key>PATH</key>${plistString(searchPath)}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${restartSeconds}</integer>
  <key>StandardOutPath</key>${plistString(logFile)}
  <key>StandardErrorPath</key>${plistString(logFile)}
</dict>
</plist>`;
  return {
    text,
    enable: (print) => [
      'mkdir -p ~/Library/LaunchAgents',
      `${print} > ${plist}`,
      `launchctl bootstrap gui/$(id -u) ${plist}`,
      `tail -f ~/${log}`,
    ],
  };
}

function plistString(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
}
