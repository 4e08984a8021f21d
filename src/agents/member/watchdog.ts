import { DELAYS, MINUTE } from '../../core/limits.ts';
import type { Clock } from '../../system/clock.ts';

interface Watched {
  /** Whether a tool call is running or held, either of which may rightly be silent for long. */
  isInCall(): boolean;
  ping(): Promise<unknown>;
  onStall(detail: string): void;
}

export interface Watchdog {
  touch(): void;
  stop(): void;
}

/** Tells a stall from a long silent command, without asking the model anything. */
export function startWatchdog(clock: Clock, { isInCall, ping, onStall }: Watched): Watchdog {
  let lastSign = clock.now();
  let isStopped = false;
  let cancel = clock.after(DELAYS.stall, look);

  function look(): void {
    cancel();
    if (isStopped) return;
    const silence = clock.now() - lastSign;
    if (silence < DELAYS.stall) {
      cancel = clock.after(DELAYS.stall - silence, look);
    } else if (isInCall()) {
      cancel = clock.after(MINUTE, () => onStall('Claude Code stopped answering'));
      ping().then(
        () => {
          lastSign = clock.now();
          look();
        },
        () => {},
      );
    } else {
      onStall(`the model sent nothing for ${DELAYS.stall / MINUTE} minutes`);
    }
  }

  return {
    touch() {
      lastSign = clock.now();
    },
    stop() {
      isStopped = true;
      cancel();
    },
  };
}
