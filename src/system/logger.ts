import { type Logger as Pino, pino } from 'pino';
import type { Secrets } from './secrets.ts';

/** Readable on a terminal, JSON otherwise. Writes are synchronous, so that a crash loses no line. */
export async function createLogger(level: string, secrets: Secrets): Promise<Logger> {
  const destination = process.stdout.isTTY
    ? (await import('pino-pretty')).build({ sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' })
    : pino.destination({ sync: true });
  return pino<never>(
    {
      level,
      base: undefined,
      serializers: { err: pino.stdSerializers.err, error: pino.stdSerializers.err },
      hooks: { streamWrite: secrets.mask },
    },
    destination,
  );
}

export type Logger = Pick<Pino, 'debug' | 'info' | 'warn' | 'error' | 'fatal'>;
