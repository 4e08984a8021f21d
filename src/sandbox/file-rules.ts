import { isWithin } from '../system/real-path.ts';

/** What may be done with a real path and all under it. The nearest rule counts, and of equal ones the last. */
export interface FileRule {
  path: string;
  access: 'hidden' | 'read' | 'write';
}

/** Whatever no rule covers is hidden. */
export function accessTo(rules: FileRule[], real: string): FileRule['access'] {
  return outermostFirst(rules.filter(({ path }) => isWithin(path, real))).at(-1)?.access ?? 'hidden';
}

/** In this order each rule overrides those before it. A path's overridden rules are left out. */
export function outermostFirst(rules: FileRule[]): FileRule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

export function rulesFor(access: FileRule['access'], paths: string[]): FileRule[] {
  return paths.map((path) => ({ path, access }));
}
