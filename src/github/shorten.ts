/** Half of a secret would no longer be recognised and masked, so a word that was cut goes altogether. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length - 1).replace(/(?<![!-~])[!-~]{1,500}$/, '');
  return `${start.toWellFormed()}…`;
}
