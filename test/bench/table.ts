// Figures print as Markdown, so that they go into the docs as they were measured.
import type { Figure } from './figure.ts';

export const FIGURE_COLUMNS = ['Measure', 'Measured', 'Floor', 'Ratio', 'Target', 'Met'];

export function figureRow({ measure, unit, value, floor, target }: Figure) {
  const withUnit = (amount: number) => `${rounded(amount)} ${unit}`.trim();
  return tableRow([
    measure,
    withUnit(value),
    floor === undefined ? undefined : withUnit(floor),
    floor ? (value / floor).toFixed(2) : undefined,
    target?.describe(withUnit),
    target && (target.isMet(value, floor ?? Number.NaN) ? 'yes' : 'no'),
  ]);
}

export function tableRow(cells: (string | number | undefined)[], { isHeader = false } = {}) {
  const row = `| ${cells.map((cell) => (typeof cell === 'number' ? rounded(cell) : (cell ?? ''))).join(' | ')} |`;
  return isHeader ? `${row}\n|${'---|'.repeat(cells.length)}` : row;
}

/** Three digits, which is more than any of these measurements repeats to. */
function rounded(value: number) {
  return value.toLocaleString(
    'en',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}
