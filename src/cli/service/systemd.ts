import { EXIT } from '../../app/failure.ts';
import { type Launch, RESTART_SECONDS, type Unit } from './unit.ts';

export function systemdUnit({ command, workingFolder, searchPath }: Launch): Unit {
  const text = `[Unit]
Description=teamlead

[Service]
WorkingDirectory=${literal(workingFolder)}
Environment=${quoted(`PATH=${searchPath}`)}
ExecStart=:${command.map(quoted).join(' ')}
Restart=on-failure
RestartSec=${RESTART_SECONDS}
RestartPreventExitStatus=${EXIT.misconfigured}
# The bot ends its members itself, so that a stop does not count as their crash.
KillMode=mixed
TimeoutStopSec=10
# A member's command that runs out of memory must not take the bot with it.
OOMPolicy=continue

[Install]
WantedBy=default.target`;
  return {
    text,
    enable: (print) => [
      'mkdir -p ~/.config/systemd/user',
      `${print} > ~/.config/systemd/user/teamlead.service`,
      'systemctl --user enable --now teamlead',
      'loginctl enable-linger',
      'journalctl --user -u teamlead -f',
    ],
  };
}

function quoted(word: string): string {
  return JSON.stringify(literal(word));
}

/** systemd expands `%` everywhere. The colon before a command keeps it from expanding `$` there. */
function literal(text: string): string {
  return text.replaceAll('%', '%%');
}
