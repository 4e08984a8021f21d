/**
 * The refs that the bot keeps in a repository, outside its branches, until the team is deleted. They record what the
 * bot did there, and they keep the user's `git gc` from pruning the objects that clones borrow.
 */
export interface TeamRefs {
  all: string;
  /** Under a branch's name: the commit that the bot last saved for it. Its presence also reserves the name. */
  work: string;
  /** Under its own id: each tip of the base that work has started from. */
  bases: string;
  /** Under a merge's id: the commit that is waiting to land. */
  candidates: string;
}

export const BOT_REFS = 'refs/teamlead';

export function refsOf(team: { id: string }): TeamRefs {
  const all = `${BOT_REFS}/${refWord(team.id)}`;
  return { all, work: `${all}/work`, bases: `${all}/bases`, candidates: `${all}/candidates` };
}

/** Any name as one part of a ref. Letters of every script stay. */
export function refWord(name: string): string {
  return name.replace(/[^\p{L}\p{N}\p{M}_]+/gu, '-').replace(/^-|-$/g, '') || 'team';
}
