import { LIMITS } from '../team/limits.ts';
import { Refused } from '../team/refusals.ts';

/** Why a member's call was refused, in words that let it put the call right. */
export function explainRefusal(error: unknown): string {
  if (!(error instanceof Refused)) return error instanceof Error ? error.message : String(error);
  const { refusal } = error;
  switch (refusal.code) {
    case 'unknown-member':
      return `You have no teammate named "${refusal.name}". Your teammates: ${refusal.known.join(', ') || 'none'}.`;
    case 'over-limit':
      return `Over the limit: ${refusal.limit} is at most ${LIMITS[refusal.limit]}.`;
    case 'empty-text':
      return 'The text is empty.';
    default:
      return `Refused: ${refusal.code}.`;
  }
}
