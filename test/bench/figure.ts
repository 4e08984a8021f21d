// What a row of the benchmark gives back.

export interface Figure {
  measure: string;
  unit: string;
  value: number;
  floor?: number;
  target?: Target;
}

export interface Target {
  describe(withUnit: (amount: number) => string): string;
  isMet(value: number, floor: number): boolean;
}

/** `runs` is how many times to repeat what is slow. A row repeats what is quick some multiple of that. */
export type Row = (runs: number) => Promise<Figure[]>;

export const atMost = (limit: number): Target => ({
  describe: (withUnit) => `≤ ${withUnit(limit)}`,
  isMet: (value) => value <= limit,
});

export const atLeast = (limit: number): Target => ({
  describe: (withUnit) => `≥ ${withUnit(limit)}`,
  isMet: (value) => value >= limit,
});

export const timesFloor = (ratio: number): Target => ({
  describe: () => `≤ ${ratio} × floor`,
  isMet: (value, floor) => value <= ratio * floor,
});

export const overFloor = (margin: number): Target => ({
  describe: (withUnit) => `≤ floor + ${withUnit(margin)}`,
  isMet: (value, floor) => value <= floor + margin,
});
