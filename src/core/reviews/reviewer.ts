import { refuse } from '../errors.ts';
import { tidy } from '../parse-input.ts';
import { resolveMember } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';

const REVIEWING_ROLE = /^(?:(?:code )?review(?:er|s)?|(?:代码)?(?:审查|审核|评审|审阅)[员者人]?)[.。]?$/i;

/** An empty name takes the reviewer away. */
export function setReviewer(team: Team, typed: string): void {
  team.reviewer = typed ? resolveMember(team, typed).name : undefined;
  requireAuthor(team);
}

/** In a new team, the role says who reviews. */
export function findReviewer(team: Team): void {
  if (team.members.length > 1)
    team.reviewer = team.members.find(({ role = '' }) => REVIEWING_ROLE.test(tidy(role)))?.name;
}

/** A reviewer takes tasks only by name, so a team of one reviewer would start none. */
export function requireAuthor({ members, reviewer }: Team): void {
  if (reviewer && members.length === 1) refuse({ code: 'only-reviewer', name: reviewer });
}
