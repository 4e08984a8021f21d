import type { Outcome } from '../../core/outcomes/record.ts';
import type { Diff } from '../../core/ports.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import { dollars, phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { type Block, bold, type Card, code, dotted, line, type Maybe, quote, short, small, verbatim } from './card.ts';
import { artifactParts, type Button, button, cardLink, origin, ROOM, speakerOf } from './parts.ts';

const SUMMARY_ROOM = { characters: 600, lines: 3 };
const QUOTED_REPORTS = 3;
const LISTED_FILES = 10;
const PREVIEW_BYTES = 20_000;

export function outcomeCard(post: Post, { outcome, task }: ViewOf<'outcome'>, t: Wording): Card {
  const { kind, title, check } = outcome;
  const artifacts = artifactParts(outcome.artifacts);
  const heading = {
    task: t.outcomes.taskDone(task?.number ?? outcome.reports[0]?.number ?? 0),
    plan: t.outcomes.planDone,
    batch: t.outcomes.wrapUp(outcome.count),
  }[kind];
  const failsCheck = check?.verdict === 'base-fails';
  const icon = failsCheck ? '⚠️' : kind === 'batch' ? '🏁' : '✅';
  return {
    blocks: [
      line(`${icon} `, ...dotted(bold(heading), kind !== 'batch' && short(title, 40))),
      // Ahead of the summary, because a phone's notification shows only the first lines.
      failsCheck && line(bold(t.outcomes.verdicts['base-fails'])),
      ...summaryOf(outcome, t),
      kind !== 'batch' && factsOf(outcome, t),
      mergeStatusOf(outcome, t),
      pullRequestOf(outcome, t),
      ...artifacts.blocks,
    ],
    footer: dotted(origin(post, kind === 'task' ? task : undefined), kind === 'batch' && dollars(outcome.usd)),
    buttons: kind === 'batch' ? [] : buttonsOf(outcome, t),
    files: artifacts.files,
  };
}

export function mergeRefusedCard(post: Post, view: ViewOf<'merge-refused'>, t: Wording): Card {
  return {
    blocks: [
      line('⚠️ ', ...dotted(bold(t.outcomes.notMerged), short(view.title, 30))),
      line(phrase(t.outcomes.obstacles, 'kind', view.obstacle)),
    ],
    footer: dotted(cardLink(post, view.cardId, t), post.team?.name),
  };
}

export function diffCard({ files, patch }: Diff, t: Wording): Card {
  const listed = files.slice(0, LISTED_FILES).map(({ path, added, removed = 0 }) => {
    return line(code(path, 70), ` ${added === undefined ? t.outcomes.binary : `+${added} −${removed}`}`);
  });
  const preview = patch
    .toString('utf8', 0, PREVIEW_BYTES)
    .replace(/^(?:diff --git|index|(?:new|deleted) file mode|--- (?:a\/|\/dev\/null)).*\n|\r(?=\n)/gm, '')
    .trimEnd();
  return {
    blocks: [
      line(bold(t.outcomes.filesChanged(files.length))),
      ...listed,
      files.length > LISTED_FILES && small(t.outcomes.moreFiles(files.length - LISTED_FILES)),
      preview && verbatim(preview, { room: { characters: 1000, lines: 30 }, syntax: 'diff' }),
    ],
    files: [{ name: 'changes.diff', data: patch }],
  };
}

/** If the lead wrote no summary, quotes the members' latest reports. The Details button shows them in full. */
function summaryOf({ summary, reports }: Outcome, t: Wording): Block[] {
  if (summary) return [quote(summary, { room: SUMMARY_ROOM, fileName: 'summary.md' })];
  const room = reports.length === 1 ? ROOM.glance : { characters: 140, lines: 1 };
  return reports
    .slice(-QUOTED_REPORTS)
    .map((report) => quote(report.summary, { speaker: speakerOf(report.member, t), room }));
}

function factsOf({ check, work, cancelled, usd }: Outcome, t: Wording): Block {
  const words = t.outcomes;
  const changed = work ? `${words.filesChanged(work.files)} (+${work.added} −${work.removed})` : words.noChanges;
  return small(
    ...dotted(
      check && check.verdict !== 'base-fails' && words.verdicts[check.verdict],
      changed,
      cancelled.length > 0 && words.cancelled(cancelled),
      dollars(usd),
    ),
  );
}

function mergeStatusOf({ work, merge, check }: Outcome, t: Wording): Maybe<Block> {
  // With no project, work is merged automatically, so only a failed merge is worth showing.
  const hasFailed = merge?.status === 'refused' || merge?.status === 'returned';
  if (!work || !(work.project || hasFailed)) return undefined;
  const words = t.outcomes;
  switch (merge?.status) {
    case undefined:
      return small(words.mergeable(work.tasks, work.base));
    case 'merging':
      return line(`🔀 ${words.merging(work.base, merge.by.name)}`);
    case 'merged': {
      const news = merge.verdict !== check?.verdict && words.verdicts[merge.verdict];
      return line('🔀 ', ...dotted(bold(words.merged(work.base, merge.by.name)), news));
    }
    case 'refused':
      return line('⚠️ ', ...dotted(bold(words.notMerged), phrase(words.obstacles, 'kind', merge.obstacle)));
    case 'returned':
      return line(`↩️ ${words.returned[merge.cause]}`);
  }
}

function pullRequestOf({ pullRequest, work }: Outcome, t: Wording): Maybe<Block> {
  const words = t.outcomes.pullRequest;
  switch (pullRequest?.status) {
    case undefined:
      return undefined;
    case 'opening':
      return line(`📤 ${words.opening}`);
    case 'opened':
      return line(`📤 ${words.opened} `, { url: pullRequest.url });
    case 'pushed': {
      const { url } = pullRequest;
      return url ? line(`📤 ${words.compare} `, { url }) : line(`📤 ${words.pushed(work?.branch ?? '')}`);
    }
    case 'failed':
      return line(`⚠️ ${words.failed(pullRequest.detail)}`);
  }
}

function buttonsOf({ id, work, merge, pullRequest }: Outcome, t: Wording): Maybe<Button>[] {
  const canMerge = merge ? merge.status === 'refused' : Boolean(work?.project);
  const canOpen = canMerge && work?.project && work.hasRemote && (!pullRequest || pullRequest.status === 'failed');
  const names = [canMerge && 'merge', work && 'diff', canOpen && 'open-pr', 'details', 'reply'] as const;
  return names.map((name) => name && button(name, [name, id], t));
}
