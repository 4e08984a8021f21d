import type { APISelectMenuOption } from 'discord.js';
import type { DiffFile } from '../../core/ports.ts';
import { LABEL_LENGTH } from '../outbound/compose.ts';

/** Discord's limit. A page is short enough to leave the bytes for so many labels. */
const OPTIONS = 25;
const NEIGHBOURS = 4;
const JUMPS = (OPTIONS - 1) / 2 - NEIGHBOURS;

export const GROUP_ICONS: Record<DiffFile['group'], string> = {
  flagged: '⚠️',
  source: '📄',
  test: '🧪',
  lock: '🔒',
  generated: '⚙️',
};

/** Every file, if they fit. Otherwise those around `current`, and ever longer jumps to either end. */
export function fileOptions(files: DiffFile[], current: number): APISelectMenuOption[] {
  const indexes =
    files.length <= OPTIONS
      ? [...files.keys()]
      : [
          ...distancesUpTo(current)
            .map((distance) => current - distance)
            .reverse(),
          current,
          ...distancesUpTo(files.length - 1 - current).map((distance) => current + distance),
        ];
  return indexes.map((index) => {
    const { group, path } = files[index] as DiffFile;
    const lead = `${GROUP_ICONS[group]} ${index + 1}. `;
    return { value: String(index), label: lead + endOf(path, LABEL_LENGTH - lead.length) };
  });
}

function distancesUpTo(farthest: number): number[] {
  const near = Array.from({ length: NEIGHBOURS }, (_, index) => index + 1);
  const far = Array.from({ length: JUMPS }, (_, index) =>
    Math.max(NEIGHBOURS + index + 1, Math.round(NEIGHBOURS * (farthest / NEIGHBOURS) ** ((index + 1) / JUMPS))),
  );
  return [...new Set([...near, ...far])].filter((distance) => distance <= farthest);
}

/** The end of a path says most. */
function endOf(path: string, length: number): string {
  return path.length <= length ? path : `…${path.slice(1 - length).replace(/^\p{Cs}/u, '')}`;
}
