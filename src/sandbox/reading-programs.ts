/** Whether a program changes nothing and runs nothing with these arguments. */
type Judge = (args: string[]) => boolean;

/** These have no option that writes or runs anything, so even a glob is safe as an argument. */
export const ALWAYS_READING = new Set([
  ...['ls', 'cat', 'head', 'tail', 'wc', 'grep', 'egrep', 'fgrep', 'cut', 'tr', 'nl', 'stat', 'du', 'diff', 'cmp'],
  ...['pwd', 'cd', 'echo', 'true', 'basename', 'dirname', 'realpath', 'readlink', 'which', 'whoami', 'uname'],
]);

const GIT_READS =
  /^(status|log|diff|show|blame|shortlog|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base|describe)$/;
const GIT_LISTING = /^(-[arv]+|--(all|remotes|verbose|list|show-current|no-color|(sort|format|contains|merged)=.*))$/;

// A long option may be shortened, so only its start is compared.
const without =
  (option: RegExp): Judge =>
  (args) =>
    !args.some((argument) => option.test(argument));

export const SOMETIMES_READING = new Map<string, Judge>([
  ['rg', without(/^--(pre(=|$)|hostname-bin|search-zip)|^-\w*z/)],
  ['find', without(/^-(exec|ok|delete|fprint|fls)/)],
  ['sort', without(/^--(o|co|t)|^-\w*[oT]/)],
  // A second file would be written.
  ['uniq', (args) => args.every((argument) => /^-[a-z]+$/.test(argument))],
  [
    'sed',
    ([flag, script = '', ...files]) => flag === '-n' && /^\d+(,(\d+|\$))?p$/.test(script) && without(/^-/)(files),
  ],
  ['git', gitOnlyReads],
]);

function gitOnlyReads(args: string[]): boolean {
  const [subcommand = '', ...rest] = args[0] === '--no-pager' ? args.slice(1) : args;
  if (/^(branch|tag|remote)$/.test(subcommand)) return rest.every((argument) => GIT_LISTING.test(argument));
  return GIT_READS.test(subcommand) && without(/^--(ou|op|ext|textc|show-sig|help)|^-\w*O/)(rest);
}
