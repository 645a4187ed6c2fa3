// Hot data crosses to and from the core as a run of numbers, which the other side reads in the same
// order. src/wasm/codec is the other half, and gives the layout of each type.

import { allocate, invalid } from './errors.js';
import {
  arrayLike,
  boolean,
  copyBytes,
  describe,
  type Fields,
  forEachEntry,
  number,
  numberField,
  plainObject,
  point,
  variantIndex,
} from './validate.js';

/** Checks a caller's value, which a refusal calls `name`, and writes it. */
export type Write = (args: ArgWriter, name: string, value: unknown) => void;

/** Builds a value from the next part of a result. */
export type Read<Value> = (result: ResultReader) => Value;

/** Numbers that are kept to be passed to the core again, and are not read on this side. */
export type Opaque = Float64Array;

type TypedArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

const FIRST_CAPACITY: number = 256;

/** As in the core, a buffer of over 4 MiB is not kept for the next call. */
const MAX_RETAINED_CAPACITY: number = 2 ** 19;

/** Up to here a loop copies faster than `set`, which needs a view made. */
const MAX_LOOP_COPY: number = 32;

/**
 * The buffer that no writer is using. A caller's getter may call the package in the middle of a
 * call; that inner call finds no spare, and makes its own buffer.
 */
let spare: Float64Array | undefined;

function newBuffer(capacity: number): Float64Array {
  return allocate((): Float64Array => new Float64Array(capacity));
}

/** Collects checked copies of one call's arguments, for `Instance.send` or for `save`. */
export class ArgWriter {
  #buffer: Float64Array;
  #length: number = 0;
  #arrays: TypedArray[] | undefined;

  constructor() {
    this.#buffer = spare ?? newBuffer(FIRST_CAPACITY);
    spare = undefined;
  }

  /** How many numbers have been written. */
  get length(): number {
    return this.#length;
  }

  /** Writes a number that needs no check. */
  push(value: number): this {
    if (this.#length === this.#buffer.length) this.#grow(1);
    this.#buffer[this.#length++] = value;
    return this;
  }

  /** Makes room for so many more numbers at once. Each time the buffer grows, V8 may collect all garbage. */
  reserve(count: number): this {
    this.#room(count);
    return this;
  }

  /** Writes an optional number that needs no check. */
  pushOptional(value: number | undefined): this {
    const buffer: Float64Array = this.#room(2);
    buffer[this.#length++] = value === undefined ? 0 : 1;
    if (value !== undefined) buffer[this.#length++] = value;
    return this;
  }

  /** Writes a boolean, or whether an optional value follows, and gives it back. */
  flag(value: boolean): boolean {
    this.push(value ? 1 : 0);
    return value;
  }

  add(name: string, value: unknown, write: Write): this {
    write(this, name, value);
    return this;
  }

  /** `null` and `undefined` both leave the value out. */
  optional(name: string, value: unknown, write: Write): this {
    if (this.flag(value !== undefined && value !== null)) write(this, name, value);
    return this;
  }

  /** A refusal names the place in the list `name`, and calls what stands there `entryName`. */
  list(name: string, entries: ArrayLike<unknown>, entryName: string, write: Write): this {
    const start: number = this.beginList();
    let count: number = 0;
    forEachEntry(name, entries, (entry: unknown): void => {
      write(this, entryName, entry);
      count++;
    });
    return this.endList(start, count);
  }

  /** Begins a list whose length is not yet known. Pass what this returns to `endList`. */
  beginList(): number {
    return this.push(0).#length - 1;
  }

  endList(start: number, count: number): this {
    this.#buffer[start] = count;
    return this;
  }

  /** Attaches bulk data. It must be a copy, which no caller can reach. */
  typedArray(array: TypedArray): this {
    this.#arrays ??= [];
    return this.push(this.#arrays.push(array) - 1);
  }

  opaque(numbers: Opaque): this {
    this.#room(numbers.length).set(numbers, this.#length);
    this.#length += numbers.length;
    return this;
  }

  /** Ends the writer, and keeps what it wrote for later calls. It must hold no typed array. */
  save(): Opaque {
    const numbers: Opaque = allocate((): Opaque => this.#buffer.slice(0, this.#length));
    this.#release();
    return numbers;
  }

  /** Ends the writer, and puts what it wrote where the core reads it. */
  moveTo(memory: Float64Array, start: number, attachments: unknown[]): void {
    const buffer: Float64Array = this.#buffer;
    const length: number = this.#length;
    if (length > MAX_LOOP_COPY) memory.set(buffer.subarray(0, length), start);
    else for (let index: number = 0; index < length; index++) memory[start + index] = buffer[index];
    if (this.#arrays !== undefined) attachments.splice(0, attachments.length, ...this.#arrays);
    this.#release();
  }

  #release(): void {
    if (this.#buffer.length <= MAX_RETAINED_CAPACITY) spare = this.#buffer;
  }

  #room(count: number): Float64Array {
    if (this.#length + count > this.#buffer.length) this.#grow(count);
    return this.#buffer;
  }

  #grow(count: number): void {
    const larger: Float64Array = newBuffer(2 * this.#length + count);
    larger.set(this.#buffer.subarray(0, this.#length));
    this.#buffer = larger;
  }
}

export function writeNumber(args: ArgWriter, name: string, value: unknown): void {
  args.push(number(name, value));
}

export function writeBoolean(args: ArgWriter, name: string, value: unknown): void {
  args.flag(boolean(name, value));
}

export function writePoint(args: ArgWriter, name: string, value: unknown): void {
  const { x, y, z } = point(name, value);
  args.push(x).push(y).push(z);
}

export function writeBytes(args: ArgWriter, name: string, value: unknown): void {
  args.typedArray(copyBytes(name, value));
}

/** Makes the writer of a list of numbers, from what its messages call one of them. */
export function numbersWriter(entryName: string): Write {
  return (args: ArgWriter, name: string, value: unknown): void => {
    args.list(name, arrayLike(name, value), entryName, writeNumber);
  };
}

export const writeAreas: Write = /* @__PURE__ */ numbersWriter('area');
export const writeGoalCosts: Write = /* @__PURE__ */ numbersWriter('cost');

export const FILTER_KEYS: readonly string[] = ['costs', 'exclude', 'linkKinds'];

/** A record of costs by area, as a list of pairs. */
export function writeAreaCosts(args: ArgWriter, name: string, value: unknown): void {
  const costs: Fields = plainObject(name, value, ['[area]: cost']);
  const keys: string[] = Object.keys(costs);
  args.push(keys.length);
  for (const key of keys) {
    if (String(Number(key)) !== key) {
      throw invalid(`${name} has the key ${describe(key)}. Use areas, from 0 to 63, as its keys.`);
    }
    args.push(Number(key)).push(numberField(name, key, costs[key]));
  }
}

/** Makes the writer of an enum, from its names in the generated constants. */
export function variantWriter(variants: readonly string[]): Write {
  return (args: ArgWriter, name: string, value: unknown): void => {
    args.push(variantIndex(name, value, variants));
  };
}

/** Reads a result where it lies in wasm memory, so it must be done before the next call. */
export class ResultReader {
  readonly #memory: Float64Array;
  readonly #attachments: unknown[];
  #next: number = 0;

  constructor(memory: Float64Array, start: number, attachments: unknown[]) {
    this.#memory = memory;
    this.#attachments = attachments;
    this.#next = start;
  }

  number(): number {
    return this.#memory[this.#next++];
  }

  /** `| 0` makes the engine store a whole number in an object itself, and not in a box beside it. */
  integer(): number {
    return this.number() | 0;
  }

  boolean(): boolean {
    return this.number() === 1;
  }

  variant<Name>(variants: readonly Name[]): Name {
    const index: number = this.integer();
    if (index >= variants.length) throw new RangeError(`No name has the index ${index}.`);
    return variants[index];
  }

  optional<Value>(read: Read<Value>): Value | null {
    return this.boolean() ? read(this) : null;
  }

  list<Item>(read: Read<Item>): Item[] {
    const items: Item[] = new Array(this.integer());
    for (let index: number = 0; index < items.length; index++) items[index] = read(this);
    return items;
  }

  typedArray<Typed extends TypedArray>(): Typed {
    const index: number = this.integer();
    const array: unknown = this.#attachments[index];
    this.#attachments[index] = undefined;
    return array as Typed;
  }

  /** Passes over `count` numbers, and says where they lie, for a loop that must be quick. */
  run(count: number): [memory: Float64Array, first: number] {
    this.#next += count;
    return [this.#memory, this.#next - count];
  }

  opaque(): Opaque {
    const length: number = this.integer();
    this.#next += length;
    return allocate((): Opaque => this.#memory.slice(this.#next - length, this.#next));
  }
}

export function readNumber(result: ResultReader): number {
  return result.number();
}

export function readPoint(result: ResultReader): { x: number; y: number; z: number } {
  return { x: result.number(), y: result.number(), z: result.number() };
}
