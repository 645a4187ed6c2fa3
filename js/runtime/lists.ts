// Checked copies of arrays and typed arrays. The core only ever sees copies, so a caller's buffer
// may be detached, resized or subclassed without harm.

import {
  array,
  describe,
  type Fields,
  number,
  numberField,
  plainObject,
  wrongType,
} from './checks.js';
import { allocate, inEntry, invalid } from './errors.js';

interface TypedArrayClass<Typed> {
  readonly name: string;
  new (length: number): Typed;
  new (source: ArrayLike<number>): Typed;
}

/** Read by its tag, which unlike `instanceof` also holds for arrays from another frame or realm. */
function typedArrayKind(value: unknown): unknown {
  return Reflect.get(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag, value);
}

/** Calls `read` with each entry, holes included, and names the entry in any refusal. */
export function forEachEntry(
  name: string,
  list: ArrayLike<unknown>,
  read: (entry: unknown, index: number) => void,
): void {
  const length: number = list.length;
  for (let index: number = 0; index < length; index++) {
    try {
      read(list[index], index);
    } catch (error) {
      throw inEntry(name, index, error);
    }
  }
}

export function toFloats(numbers: ArrayLike<number>): Float64Array {
  return allocate((): Float64Array => new Float64Array(numbers));
}

export function copyTypedArray<Typed>(
  name: string,
  value: unknown,
  Class: TypedArrayClass<Typed>,
): Typed {
  if (typedArrayKind(value) !== Class.name) throw wrongType(name, `of type ${Class.name}`, value);
  try {
    return allocate((): Typed => new Class(value as ArrayLike<number>));
  } catch (error) {
    throw error instanceof TypeError
      ? invalid(`${name} is detached: its buffer was transferred.`)
      : error;
  }
}

/** The getter throws for anything else, whatever its tag says and whichever realm it is from. */
function isArrayBuffer(value: unknown): value is ArrayBuffer {
  try {
    return Reflect.get(ArrayBuffer.prototype, 'byteLength', value) >= 0;
  } catch {
    return false;
  }
}

export function isBinary(value: unknown): boolean {
  return ArrayBuffer.isView(value) || isArrayBuffer(value);
}

export function copyBytes(name: string, value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value) || !isArrayBuffer(value)) {
    return copyTypedArray(name, value, Uint8Array);
  }
  // A detached buffer has no length, and cannot be viewed.
  if (value.byteLength === 0) return new Uint8Array(0);
  return copyTypedArray(name, new Uint8Array(value), Uint8Array);
}

/** Requires an array or a typed array. */
export function arrayLike(name: string, value: unknown): ArrayLike<unknown> {
  return typedArrayKind(value) === undefined ? array(name, value) : (value as ArrayLike<unknown>);
}

/** Copies a list of exactly `length` entries. One that is of the wanted type is copied unread. */
function pack<Typed extends Uint8Array | Float64Array>(
  name: string,
  value: unknown,
  length: number,
  Class: TypedArrayClass<Typed>,
  read: (entry: unknown) => number,
): Typed {
  const list: ArrayLike<unknown> = arrayLike(name, value);
  if (list.length !== length) {
    throw invalid(
      `${name} must have an entry for each of ${length} cells, but has ${list.length}.`,
    );
  }
  if (typedArrayKind(list) === Class.name) return copyTypedArray(name, list, Class);
  const packed: Typed = allocate((): Typed => new Class(length));
  forEachEntry(name, list, (entry: unknown, index: number): void => {
    packed[index] = read(entry);
  });
  return packed;
}

export function packNumbers(name: string, value: unknown, length: number): Float64Array {
  return pack(name, value, length, Float64Array, (entry: unknown): number =>
    number('the entry', entry),
  );
}

export function packFlags(name: string, value: unknown, length: number): Uint8Array {
  return pack(name, value, length, Uint8Array, (entry: unknown): number => {
    if (typeof entry === 'boolean' || entry === 0 || entry === 1) return Number(entry);
    throw wrongType('the entry', 'true, false, 0 or 1', entry);
  });
}

/** Refuses only what a byte would misread. The core checks the range. */
export function packAreas(name: string, value: unknown, length: number): Uint8Array {
  return pack(name, value, length, Uint8Array, (entry: unknown): number => {
    if (typeof entry === 'number' && (entry & 0xff) === entry) return entry;
    throw wrongType('area', 'an integer from 0 to 63', entry);
  });
}

/** A record of costs by area, as an area and its cost for each entry. */
export function packAreaCosts(name: string, value: unknown): Float64Array {
  const costs: Fields = plainObject(name, value, ['[area]: cost']);
  const numbers: number[] = [];
  for (const key of Object.keys(costs)) {
    if (String(Number(key)) !== key) {
      throw invalid(`${name} has the key ${describe(key)}. Use areas, from 0 to 63, as its keys.`);
    }
    numbers.push(Number(key), numberField(name, key, costs[key]));
  }
  return toFloats(numbers);
}
