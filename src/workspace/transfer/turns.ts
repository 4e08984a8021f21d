const lastInLine = new Map<string, Promise<unknown>>();

/** Runs `use` once all earlier uses of the same thing have ended. */
export function inTurn<T>(key: string, use: () => Promise<T>): Promise<T> {
  const result = Promise.resolve(lastInLine.get(key)).then(use);
  const ended: Promise<unknown> = result
    .catch(() => {})
    .then(() => lastInLine.get(key) === ended && lastInLine.delete(key));
  lastInLine.set(key, ended);
  return result;
}
