import type { Topic } from '../../core/decisions/record.ts';
import type { Outcome } from '../../core/outcomes/record.ts';
import { isPushable, isWaiting } from '../../core/outcomes/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import type { Wording } from '../../language/wording.ts';
import type { Block, Card, Maybe } from './card.ts';
import { line, quote, small, verbatim } from './card.ts';
import { origin, ROOM } from './parts.ts';

type Asked = Extract<Topic, { kind: 'pr-green' | 'pr-stuck' }>;

export function pullRequestHeadline(topic: Asked, { pullRequests: words }: Wording): string {
  if (topic.kind === 'pr-stuck') return words.stuck[topic.cause](topic.number);
  return words[topic.refusal ? 'refused' : topic.hasCi ? 'green' : 'ready'](topic.number);
}

export function pullRequestBlocks(topic: Asked, t: Wording): Card['blocks'] {
  const words = t.pullRequests;
  const name = line({ url: topic.url, label: topic.title });
  if (topic.kind === 'pr-green') {
    const { refusal, isOwnHead, unverified } = topic;
    return [
      refusal && quote(refusal, { room: ROOM.glance, fileName: 'refusal.txt' }),
      name,
      !isOwnHead && line(`⚠️ ${words.othersPushed}`),
      unverified.length > 0 && line(`⚠️ ${words.unverified(unverified)}`),
    ];
  }
  const { cause, detail, report } = topic;
  const room = { characters: 500, lines: 8 };
  return [
    name,
    cause === 'ci'
      ? verbatim(detail.trim(), { room, keep: 'end', fileName: 'ci.txt' })
      : cause !== 'conflict' && quote(detail, { room, fileName: 'github.md' }),
    report && small(words.nothingPushed),
    report && quote(report, { room: ROOM.glance, fileName: 'report.md' }),
  ];
}

/** How an outcome stands with its pull request or, before the tap, what that tap would allow. */
export function pullRequestLine(outcome: Outcome, t: Wording): Maybe<Block> {
  const { pullRequest, work } = outcome;
  const [words, opening] = [t.pullRequests, t.outcomes.pullRequest];
  switch (pullRequest?.status) {
    case undefined:
      return isPushable(outcome) && isWaiting(outcome) && small(consentOf(outcome, t));
    case 'opening':
      return line(`📤 ${work?.onto ? words.pushing : opening.opening}`);
    case 'opened':
      return line(`📤 ${opening.opened} `, { url: pullRequest.url });
    case 'followed':
      return line(`📤 ${words.statuses[pullRequest.now]} `, { url: pullRequest.url });
    case 'added':
      return line(`📤 ${words.added} `, { url: pullRequest.url });
    case 'pushed': {
      const { url } = pullRequest;
      return url ? line(`📤 ${opening.compare} `, { url }) : line(`📤 ${opening.pushed(work?.branch ?? '')}`);
    }
    case 'failed':
      return line(`⚠️ ${(work?.onto ? words.notPushed : opening.failed)(pullRequest.detail)}`);
  }
}

function consentOf({ work, fixes = [] }: Outcome, { pullRequests: words }: Wording): string {
  if (work?.onto) return words.pushable(work.onto.number);
  const issues = fixes.map((issue) => issue.slice(issue.indexOf('#') + 1));
  return issues.length > 0 ? `${words.consent} ${words.closes(issues)}` : words.consent;
}

export function upstreamCard(post: Post, { base, problem, isOver }: ViewOf<'upstream'>, t: Wording): Card {
  const words = t.pullRequests.upstream;
  const { kind, detail } = problem;
  const blocks = [
    line(`ℹ️ ${words[kind](base, detail)}`),
    kind === 'unreachable' && verbatim(detail, { room: ROOM.glance, fileName: 'output.txt' }),
  ];
  return { blocks: isOver ? [small(words.over(base))] : blocks, footer: origin(post, undefined) };
}
