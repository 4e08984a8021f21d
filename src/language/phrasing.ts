/** One function for each variant of a tagged union, which turns that variant's fields into a sentence. */
export type Phrases<Union extends Record<Tag, string>, Tag extends string> = {
  [Name in Union[Tag]]: (facts: Union & Record<Tag, Name>) => string;
};

export function phrase<Union extends Record<Tag, string>, Tag extends string>(
  phrases: Phrases<Union, Tag>,
  tag: Tag,
  facts: Union,
): string {
  return phrases[facts[tag]](facts);
}

const LONGEST_LIST = 12;

export function listOf(items: readonly string[], separator = ', '): string {
  const rest = items.length - LONGEST_LIST;
  return items.slice(0, LONGEST_LIST).join(separator) + (rest > 0 ? ` (+${rest})` : '');
}

export function taskNumbers(numbers: readonly number[]): string {
  return listOf(numbers.map((number) => `#${number}`));
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function mebibytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toFixed(1))} MiB`;
}

/** English only: Chinese has no plural. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function timeIn(locale: string, at: number, timeZone: string): string {
  const parts = { weekday: 'short', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' } as const;
  return new Date(at).toLocaleString(locale, { ...parts, timeZone });
}

/** For cronstrue. Without `verbose`, a daily time does not say that it is daily. With it, "every hour" says too much. */
export function cronStyle(cron: string): {
  verbose: boolean;
  use24HourTimeFormat: true;
  throwExceptionOnParseError: false;
} {
  const verbose = /^([\d,]+ [\d,]+ |@daily|@midnight)/.test(cron);
  return { verbose, use24HourTimeFormat: true, throwExceptionOnParseError: false };
}
