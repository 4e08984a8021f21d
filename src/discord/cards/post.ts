import type { Post } from '../../core/posts/record.ts';
import { WORDING } from '../../language/wording.ts';
import { boardCard } from './board.ts';
import type { Card } from './card.ts';
import { decisionCard, reminderCard } from './decision.ts';
import {
  cloneKeptCard,
  closedCard,
  cutOffCard,
  leadCard,
  modelTroubleCard,
  scriptCard,
  welcomeCard,
  workKeptCard,
} from './notices.ts';
import { mergeRefusedCard, outcomeCard } from './outcome.ts';
import { detailsCard, milestoneCard, openerCard, taskCard } from './task.ts';

/** A card must keep its first line, or a button with its id, as it changes: `isSendOf` recognises it by them. */
export function cardOf(post: Post): Card {
  const { view } = post;
  const t = WORDING[post.language];
  switch (view.kind) {
    case 'board':
      return boardCard(post.team?.name ?? '', view, t);
    case 'opener':
      return openerCard(view);
    case 'task':
      return taskCard(view, t);
    case 'milestone':
      return milestoneCard(view, t);
    case 'decision':
      return decisionCard(post, view, t);
    case 'reminder':
      return reminderCard(post, view, t);
    case 'outcome':
      return outcomeCard(post, view, t);
    case 'details':
      return detailsCard(view, t);
    case 'merge-refused':
      return mergeRefusedCard(post, view, t);
    case 'cut-off':
      return cutOffCard(post, view, t);
    case 'clone-kept':
      return cloneKeptCard(post, view, t);
    case 'work-kept':
      return workKeptCard(post, view, t);
    case 'model-trouble':
      return modelTroubleCard(view, t);
    case 'lead':
      return leadCard(post, view, t);
    case 'script':
      return scriptCard(post, view);
    case 'welcome':
      return welcomeCard(t);
    case 'closed':
      return closedCard(post, view, t);
  }
}
