import type { Outcome } from '../core/outcomes/record.ts';

const ZERO_WIDTH_SPACE = '\u200b';

/** A pull request's title and text: the member's words, then what the bot itself has seen. */
export function describePullRequest(
  { kind, title, reports, fixes = [] }: Outcome,
  commitTitles: string[],
  checks: string[],
  repository: string,
): { title: string; body: string } {
  const [only, second] = reports;
  const accounts = reports.map(({ title: part, summary }) => inert(second ? `### ${part}\n\n${summary}` : summary));
  const closes = fixes.map(
    (issue) =>
      `Fixes ${issue.toLowerCase().startsWith(`${repository.toLowerCase()}#`) ? issue.slice(repository.length) : issue}`,
  );
  return {
    // A plan has no one commit that speaks for it.
    title: inert((kind === 'task' || !second) && only ? (commitTitles[0] ?? title) : title),
    body: [...accounts, checks.map((line) => `- ${inert(line)}`).join('\n'), closes.join('\n')]
      .filter(Boolean)
      .join('\n\n'),
  };
}

/** It is posted in the owner's name, so it must notify nobody, close nothing, hide nothing and load nothing. */
function inert(text: string): string {
  return text
    .replace(/(?<![\w`])@(?=\w)|<(?=[!/a-z])|!(?=\[)/gi, `$&${ZERO_WIDTH_SPACE}`)
    .replace(
      /\b(?:clos(?:e[sd]?)|fix(?:e[sd])?|resolve[sd]?)(?=:?\s+(?:[\w.-]+\/[\w.-]+)?(?:#\d|GH-\d|https?:))/gi,
      `$&${ZERO_WIDTH_SPACE}`,
    );
}
