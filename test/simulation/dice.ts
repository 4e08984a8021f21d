/** Every choice in a step comes from that step's seed, so a history still makes sense with other steps taken out. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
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
    let roll = this.below(options.reduce((sum, [weight]) => sum + weight, 0));
    for (const [weight, run] of options) {
      roll -= weight;
      if (roll < 0) return run();
    }
    throw new Error('No option has any weight');
  }
}
