const lastInLine = new Map<string, Promise<unknown>>();

/** Runs `use` once all earlier uses of the same folder have ended. */
export function inTurn<T>(folder: string, use: () => Promise<T>): Promise<T> {
  const result = Promise.resolve(lastInLine.get(folder)).then(use);
  const ended: Promise<unknown> = result
    .catch(() => {})
    .then(() => lastInLine.get(folder) === ended && lastInLine.delete(folder));
  lastInLine.set(folder, ended);
  return result;
}
