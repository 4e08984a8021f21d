const FAVOUR = 5;

/** Every choice in a step comes from that step's seed, so a history still makes sense with other steps taken out. */
export class Dice {
  #state: number;
  readonly #temperament: number;

  /** Dice of one temperament favour the same options throughout, so that some histories pile up what is rare. */
  constructor(seed: number, temperament = 0) {
    this.#state = seed;
    this.#temperament = temperament;
  }

  below(limit: number): number {
    // SplitMix32, which gives unrelated rolls even for neighbouring seeds.
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(items: readonly [T, ...T[]]): T;
  pick<T>(items: readonly T[]): T | undefined;
  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  /** Runs one of the options, each as often as its weight says. */
  oneOf<T>(...options: [weight: number, run: () => T][]): T {
    const taste = new Dice(this.#temperament + options.length);
    const weights = options.map(([weight]) => weight * (taste.chance(15) ? FAVOUR : 1));
    let roll = this.below(weights.reduce((sum, weight) => sum + weight));
    for (const [index, [, run]] of options.entries()) {
      roll -= weights[index] ?? 0;
      if (roll < 0) return run();
    }
    throw new Error('No option has any weight');
  }
}
