import { hostname } from 'node:os';
import { LIMITS } from '../../core/limits.ts';
import { readName } from '../../core/parse-input.ts';
import { Misconfigured } from '../lifetime.ts';
import { explainError, wording } from '../terminal.ts';

/** The name as typed, or else the host's without its domain. */
export function readMachineName(typed: string = hostname().replace(/\..*/, '').slice(0, LIMITS.nameLength)): string {
  try {
    return readName(typed);
  } catch (error) {
    throw new Misconfigured(wording.workers.badName(explainError(error)), { cause: error });
  }
}
