/** Joins patterns as alternatives. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

/**
 * Matches paths as `.gitignore` does: in any folder unless a glob starts with `/`, and all below one that ends with `/`.
 * Node's `matchesGlob` passes over folders whose names start with a dot.
 */
export function pathsLike(...globs: string[]): RegExp {
  return new RegExp(globs.map(sourceOf).join('|'));
}

function sourceOf(glob: string): string {
  const symbols: Record<string, string> = { '*': '[^/]*', '{': '(?:', ',': '|', '}': ')', '.': '\\.' };
  const body = glob.replace(/^\//, '').replace(/./g, (character) => symbols[character] ?? character);
  return `${glob.startsWith('/') ? '^' : '(?:^|/)'}${body}${glob.endsWith('/') ? '' : '$'}`;
}
