import { refuse } from '../../core/errors.ts';
import type { Outcome } from '../../core/outcomes/record.ts';
import type { Diff } from '../../core/ports.ts';
import type { Card } from '../cards/card.ts';
import { diffCard, patchCard, START } from '../cards/diff.ts';
import { type DiffTap, readPickedFile } from '../cards/diff-taps.ts';
import { answer, attach } from './answer.ts';
import type { InteractionContext, TapContext } from './context.ts';

type TapOf<Verb> = Extract<DiffTap, { 0: Verb }>;

/** The patch of a change up to this size takes no longer than its first page. */
const SMALL = { files: 50, lines: 5000 };

/** Shows the first page, with the patch. A large patch is added afterwards, so that the page does not wait for it. */
export async function showDiff(context: TapContext, outcomeId: string): Promise<void> {
  let late: Diff | undefined;
  await answer(context, async () => {
    const { outcome, diff } = await open(context, outcomeId, 0);
    const { files = 0, added = 0, removed = 0 } = outcome.work ?? {};
    const isSmall = files <= SMALL.files && added + removed <= SMALL.lines;
    const [card, patch] = await Promise.all([
      diffCard(outcome, diff, { isLatest: 0, file: 0, page: START }, context.t),
      isSmall ? diff.patch() : undefined,
    ]);
    if (patch && !patch.isCut) return { ...card, files: patchCard(patch, context.t).files };
    late = diff;
    return card;
  });
  const diff = late;
  if (diff) await attach(context, async () => patchCard(await diff.patch(), context.t));
}

export async function diffPage(context: TapContext, tap: TapOf<'diff-page' | 'diff-menu'>): Promise<Card> {
  const { interaction } = context;
  const picked = interaction.isStringSelectMenu() ? interaction.values[0] : undefined;
  const [, outcomeId, isLatest, file = readPickedFile(picked), page = 1] = tap;
  const { outcome, diff } = await open(context, outcomeId, isLatest);
  return diffCard(outcome, diff, { isLatest, file, page }, context.t);
}

/** What the user typed on a file's page, led by that file's name. */
export async function aboutFile(context: InteractionContext, tap: TapOf<'diff-reply'>, text: string): Promise<string> {
  const [, outcomeId, isLatest, index] = tap;
  const { diff } = await open(context, outcomeId, isLatest);
  const { path } = diff.files[index] ?? refuse({ code: 'stale-button' });
  // A member chose the name, so it is quoted and cannot pass for the user's words.
  return `${context.t.diff.about(JSON.stringify(path))}\n${text}`;
}

async function open(
  context: InteractionContext,
  id: string,
  isLatest: number,
): Promise<{ outcome: Outcome; diff: Diff }> {
  const { view } = await context.post(id);
  if (view.kind !== 'outcome') refuse({ code: 'stale-button' });
  const { outcome } = view;
  return { outcome, diff: await context.services.projects.diff(outcome, isLatest ? 'latest' : 'whole') };
}
