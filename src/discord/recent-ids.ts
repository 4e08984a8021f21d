const REMEMBERED = 500;

/** The latest few ids, for events that repeat or race and so come close together. */
export class RecentIds {
  readonly #ids = new Set<string>();

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Says whether the id is new. */
  add(id: string): boolean {
    if (this.#ids.has(id)) return false;
    const [oldest = id] = this.#ids.add(id);
    if (this.#ids.size > REMEMBERED) this.#ids.delete(oldest);
    return true;
  }
}
