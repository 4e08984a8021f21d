import type { World } from '../world.ts';
import { cards } from './cards.ts';
import { consent } from './consent.ts';
import type { Invariant } from './invariant.ts';
import { merging } from './merging.ts';
import { posting } from './posting.ts';
import { pullRequests } from './pull-requests.ts';
import { scheduling } from './scheduling.ts';
import { storage } from './storage.ts';
import { words } from './words.ts';

export function allInvariants(world: World): Invariant[] {
  return [storage, words, consent, merging, pullRequests, scheduling, posting, cards].map((watch) => watch(world));
}
