import { invalidBody } from '../errors.ts';

export function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw invalidBody(otherwise);
}

/** Bounds the length of a text or a list; one that is missing counts as empty. */
export function sized(what: string, value: { length: number } | null | undefined, min: number, max: number) {
  const length = value?.length ?? 0;
  demand(length >= min && length <= max, `${what} must have a length of ${min} to ${max}, not ${length}`);
}

export function unique(what: string, values: unknown[]) {
  const repeated = values.find((value, index) => values.indexOf(value) !== index);
  demand(repeated === undefined, `${what} "${repeated}" is repeated`);
}
