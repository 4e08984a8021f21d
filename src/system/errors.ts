/** For a file or a process that may well not be there. */
export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return Error.isError(error) ? error.message || error.name : String(error);
}
