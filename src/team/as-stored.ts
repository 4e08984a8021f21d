/** As the store would give it back: detached from any draft, and without unset fields. */
export function asStored<T extends object>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}
