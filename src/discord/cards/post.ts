import type { Post } from '../../core/posts/record.ts';
import type { Wording } from '../../language/wording.ts';
import { WORDING } from '../../language/wording.ts';
import { boardCard } from './board.ts';
import type { Card } from './card.ts';
import { present } from './card.ts';
import { readCustomId } from './custom-id.ts';
import { decisionCard } from './decision.ts';
import { followerLines, summaryCard } from './inbox.ts';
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
import type { Button } from './parts.ts';
import { upstreamCard } from './pull-request.ts';
import { detailsCard, milestoneCard, openerCard, taskCard } from './task.ts';

/** A card must keep its first line, or a button with its id, as it changes: `isSendOf` recognises it by them. */
export function cardOf(post: Post): Card {
  const t = WORDING[post.language];
  const card = cardOfView(post, t);
  const needsTeam = (each: Button): boolean =>
    ['reply', 'retry', 'undo'].includes(readCustomId(each.custom_id)?.[0] ?? '');
  const buttons = present(card.buttons ?? []).filter((each) => !(post.isTeamGone && needsTeam(each)));
  return { ...card, blocks: [...card.blocks, ...followerLines(post, t)], buttons };
}

function cardOfView(post: Post, t: Wording): Card {
  const { view } = post;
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
    case 'summary':
      return summaryCard(post, view, t);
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
      return modelTroubleCard(post, view, t);
    case 'lead':
      return leadCard(post, view, t);
    case 'script':
      return scriptCard(post, view);
    case 'upstream':
      return upstreamCard(post, view, t);
    case 'welcome':
      return welcomeCard(t);
    case 'closed':
      return closedCard(post, view, t);
  }
}
