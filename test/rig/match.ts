/** A substring or a pattern. */
export type Match = string | RegExp;

export const matches = (text: string, match: Match) =>
  typeof match === 'string' ? text.includes(match) : text.search(match) !== -1;
