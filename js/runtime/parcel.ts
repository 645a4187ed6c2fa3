import { boolean, number, point } from './checks.js';
import { allocate } from './errors.js';
import { arrayLike, forEachEntry } from './lists.js';

/** Checks a value, and packs it. */
export type Packer = (parcel: Parcel, name: string, value: unknown) => void;

const FIRST_CAPACITY: number = 32;

function floatsOfLength(length: number): Float64Array {
  return allocate((): Float64Array => new Float64Array(length));
}

/** Packs a call's arguments into numbers, which the core reads in the same order. */
export class Parcel {
  #floats: Float64Array = floatsOfLength(FIRST_CAPACITY);
  #length: number = 0;

  add(value: number): void {
    if (this.#length === this.#floats.length) this.#grow();
    this.#floats[this.#length++] = value;
  }

  /** A flag, and then the value unless it is `null` or `undefined`. */
  optional(name: string, value: unknown, pack: Packer): void {
    const isGiven: boolean = value !== undefined && value !== null;
    this.add(Number(isGiven));
    if (isGiven) pack(this, name, value);
  }

  /** The length of an array or a typed array, and then each entry. */
  list(name: string, value: unknown, pack: Packer): void {
    const place: number = this.#length;
    this.add(0);
    forEachEntry(name, arrayLike(name, value), (entry: unknown): void => {
      pack(this, 'the entry', entry);
      this.#floats[place]++;
    });
  }

  finish(): Float64Array {
    return this.#floats.subarray(0, this.#length);
  }

  #grow(): void {
    const larger: Float64Array = floatsOfLength(2 * this.#floats.length);
    larger.set(this.#floats);
    this.#floats = larger;
  }
}

export function packNumber(parcel: Parcel, name: string, value: unknown): void {
  parcel.add(number(name, value));
}

export function packBoolean(parcel: Parcel, name: string, value: unknown): void {
  parcel.add(Number(boolean(name, value)));
}

export function packNumberList(parcel: Parcel, name: string, value: unknown): void {
  parcel.list(name, value, packNumber);
}

export function packPoint(parcel: Parcel, name: string, value: unknown): void {
  const { x, y, z } = point(name, value);
  parcel.add(x);
  parcel.add(y);
  parcel.add(z);
}
