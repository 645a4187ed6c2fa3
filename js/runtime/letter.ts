import { allocate } from './errors.js';
import { floatIndex, type Instance } from './instance.js';

/** Reads, in order, the numbers of a result that the core posted. It must not outlive that call. */
export class Letter {
  readonly #floats: Float64Array;
  #next: number;

  constructor(instance: Instance, address: number) {
    this.#floats = instance.floats();
    this.#next = floatIndex(address);
  }

  number(): number {
    return this.#floats[this.#next++];
  }

  /** `| 0` makes the engine store a whole number in an object itself, and not in a box beside it. */
  integer(): number {
    return this.number() | 0;
  }

  boolean(): boolean {
    return this.number() === 1;
  }

  /** `NaN` stands for `null`. */
  numberOrNull(): number | null {
    const value: number = this.number();
    return Number.isNaN(value) ? null : value;
  }

  point(): { x: number; y: number; z: number } {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  /** A copy of a list of numbers. */
  floats(): Float64Array {
    const length: number = this.integer();
    this.#next += length;
    return allocate((): Float64Array => this.#floats.slice(this.#next - length, this.#next));
  }

  list<Item>(read: (letter: Letter) => Item): Item[] {
    const items: Item[] = new Array(this.integer());
    for (let index: number = 0; index < items.length; index++) items[index] = read(this);
    return items;
  }
}
