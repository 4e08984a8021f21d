import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Clock } from '../system/clock.ts';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { isRefusal } from './errors.ts';
import type { Repository } from './types.ts';

const REFUSAL_LIFETIME_MS = 60 * 60_000;

/** GitHub gives the maintain role as `write`, and triage as `read`. */
const Permission = z.object({ permission: z.string() });

type Access = 'yes' | 'no' | 'unknown';

/** Who may push. A comment's `author_association` does not say: a member or collaborator may be a mere reader. */
export class WriteAccess {
  /** A refusal has no ETag, so asking again at every poll would use up the rate limit. */
  readonly #refusals = new LRUCache<string, { access: Access; until: number }>({ max: 1000 });
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async of(api: Api, repository: Repository, login: string): Promise<Access> {
    const path = `${pathOf(repository)}/collaborators/${encodeURIComponent(login)}/permission`;
    const refusal = this.#refusals.get(path);
    if (refusal && this.#clock.now() < refusal.until) return refusal.access;
    try {
      const { permission } = await api.get(path, Permission);
      return permission === 'admin' || permission === 'write' ? 'yes' : 'no';
    } catch (error) {
      if (!isRefusal(error, 403, 404)) throw error;
      // GitHub tells only those who can push themselves, which a contributor with a fork cannot.
      const isOwner = login.toLowerCase() === repository.owner.toLowerCase();
      const unconfirmed = error.status === 404 ? 'no' : 'unknown';
      const access = isOwner ? 'yes' : unconfirmed;
      this.#refusals.set(path, { access, until: this.#clock.now() + REFUSAL_LIFETIME_MS });
      return access;
    }
  }
}
