import { UserError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { messageOf } from '../../system/errors.ts';

/** Why a member's call was refused, in words that let it put the call right. */
export function explainRefusal(error: unknown): string {
  if (!(error instanceof UserError)) return messageOf(error);
  const { problem } = error;
  switch (problem.code) {
    case 'unknown-member':
      return `You have no teammate named "${problem.name}". Your teammates: ${problem.known.join(', ') || 'none'}.`;
    case 'over-limit':
      return `Over the limit: ${problem.limit} is at most ${LIMITS[problem.limit]}.`;
    case 'empty-text':
      return 'The text is empty.';
    default:
      return `Refused: ${problem.code}.`;
  }
}
