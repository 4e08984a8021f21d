interface Recipe {
  needs: string[];
  lines: string[];
}

const ASSIGNMENT = /^(?:export |override )?([\w.-]+) *(?:::?|[?+!])?=(.*)/;
const RULE = /^@?([^\s:#=][^:#=]*)::?(.*)/;
const PARAMETER_DEFAULT = /=(["']).*?\1/g;
const ONLY_PRINTS = /^echo [^;&|>]*$/;
const VARIABLE = /\$[({]([\w.-]+)[)}]|\{\{ ?([\w-]+) ?\}\}/g;

/** Variables can refer to each other without end. */
const DEEPEST_VARIABLE = 4;
const LONGEST_COMMAND = 10_000;

/** The command lines that a Makefile or a justfile runs for these targets, or for its first one. */
export function commandsOfRecipes(text: string, targets: string[], tool: 'make' | 'just'): string[] {
  const recipes = new Map<string, Recipe>();
  const variables = new Map([['MAKE', 'make']]);
  let current: Recipe[] = [];
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    const [, variable, value = ''] = ASSIGNMENT.exec(line) ?? [];
    const [, heading, rest = ''] = RULE.exec(line.replace(PARAMETER_DEFAULT, '')) ?? [];
    if (variable) variables.set(variable, `${variables.get(variable) ?? ''} ${value.replace(/#.*/, '').trim()}`.trim());
    else if (/^\s+[^\s#]/.test(line)) for (const recipe of current) recipe.lines.push(line.trim());
    else if (heading) {
      const [needs = '', ...inline] = rest.replace(/#.*/, '').split(';');
      // In a justfile, the words after the first are parameters.
      const names = wordsOf(heading).slice(0, tool === 'just' ? 1 : undefined);
      current = names.map((name) => recipes.getOrInsert(name, { needs: [], lines: [] }));
      for (const recipe of current) {
        recipe.needs.push(needs);
        if (inline.length > 0) recipe.lines.push(inline.join(';').trim());
      }
    }
  }

  function expand(line: string, depth = DEEPEST_VARIABLE): string {
    const expanded = line.replace(
      VARIABLE,
      (whole, inMake, inJust) => variables.get(inMake ?? inJust)?.slice(0, LONGEST_COMMAND) ?? whole,
    );
    return depth > 0 && expanded !== line ? expand(expanded.slice(0, LONGEST_COMMAND), depth - 1) : expanded;
  }

  const first = variables.get('.DEFAULT_GOAL') ?? recipes.keys().find((name) => !name.startsWith('.')) ?? '';
  const reached = new Set(targets.length > 0 ? targets : [first]);
  const commands: string[] = [];
  for (const target of reached) {
    const { needs = [], lines = [] } = recipes.get(target) ?? {};
    // A target with a dot or a slash builds a file, and changes with the product.
    for (const need of wordsOf(expand(needs.join(' ')))) if (!/[./]/.test(need)) reached.add(need);
    for (const line of lines) commands.push(asShell(expand(line)));
  }
  return commands.filter((command) => !ONLY_PRINTS.test(command));
}

/** In a recipe, `@` hides a line and `-` ignores its failure. */
function asShell(line: string): string {
  const command = line.replace(/^[-@]+/, '').replaceAll('$$', '$');
  return /^@?-/.test(line) ? `${command} || true` : command;
}

function wordsOf(text: string): string[] {
  return text.match(/[^\s()]+/g) ?? [];
}
