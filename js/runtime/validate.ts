// Checks of the shape of JavaScript values. Ranges and every other rule are the core's to check.
//
// The core only ever sees copies, so a caller's buffer may be detached, resized or subclassed
// without harm.

import { allocate, inEntry, invalid, isError, type WayfinderError } from './errors.js';

export type Fields = Readonly<Record<string, unknown>>;

const MAX_QUOTE_LENGTH: number = 40;

/** Names a value for a message, without calling its `toString`. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    const cut: boolean = value.length > MAX_QUOTE_LENGTH;
    return JSON.stringify(cut ? `${value.slice(0, MAX_QUOTE_LENGTH)}…` : value);
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'an array';
  if (isPlain(value)) return 'an object';
  const name: unknown = Object.getPrototypeOf(value).constructor?.name;
  return `an instance of ${typeof name === 'string' && name !== '' ? name : 'a class'}`;
}

export function wrongType(name: string, wanted: string, value: unknown): WayfinderError {
  return invalid(`${name} must be ${wanted}, but is ${describe(value)}.`);
}

/** An iframe or a `node:vm` context has an `Object.prototype` of its own. */
function isPlain(value: object): boolean {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf');
}

/** Requires an object literal. `keys` are only for the message. */
export function plainObject(name: string, value: unknown, keys: readonly string[]): Fields {
  if (typeof value !== 'object' || value === null || !isPlain(value)) {
    throw wrongType(name, `a plain object like { ${keys.join(', ')} }`, value);
  }
  return value as Fields;
}

/** Requires a plain object that has no keys but these, and any of the `ignored`. */
export function record(
  name: string,
  value: unknown,
  keys: readonly string[],
  ignored?: readonly string[],
): Fields {
  const fields: Fields = plainObject(name, value, keys);
  for (const key in fields) {
    if (!keys.includes(key) && Object.hasOwn(fields, key) && !ignored?.includes(key)) {
      throw invalid(
        `${name} has the unknown field ${describe(key)}. Pass only { ${keys.join(', ')} }.`,
      );
    }
  }
  return fields;
}

/** Requires a number in the field `key` of the record called `name`. */
export function numberField(name: string, key: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(`${name}.${key}`, 'a number', value);
  return value;
}

export function booleanField(name: string, key: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrongType(`${name}.${key}`, 'true or false', value);
  return value;
}

export function number(name: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(name, 'a number', value);
  return value;
}

export function safeInteger(name: string, value: unknown): number {
  if (!Number.isSafeInteger(value)) throw wrongType(name, 'an integer', value);
  return value as number;
}

export function boolean(name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrongType(name, 'true or false', value);
  return value;
}

/** Requires any object: a class instance will do, and extra fields are ignored. */
export function object(name: string, value: unknown, wanted: string): Fields {
  if (typeof value !== 'object' || value === null) throw wrongType(name, wanted, value);
  return value as Fields;
}

/** Requires anything with an `x`, a `y` and a `z`, and copies those. */
export function point(name: string, value: unknown): { x: number; y: number; z: number } {
  const fields: Fields = object(name, value, 'an object with x, y and z');
  return {
    x: numberField(name, 'x', fields.x),
    y: numberField(name, 'y', fields.y),
    z: numberField(name, 'z', fields.z),
  };
}

export type Callback = (...parameters: unknown[]) => unknown;

export function callback(name: string, value: unknown): Callback {
  if (typeof value !== 'function') throw wrongType(name, 'a function', value);
  return value as Callback;
}

export function array(name: string, value: unknown): readonly unknown[] {
  if (!Array.isArray(value)) throw wrongType(name, 'an array', value);
  return value;
}

/** Reads a value unless it is `null` or `undefined`, which both select a default. */
export function optional<Value>(
  name: string,
  value: unknown,
  read: (name: string, value: unknown) => Value,
): Value | undefined {
  return value === undefined || value === null ? undefined : read(name, value);
}

/** Requires one of an enum's names, and gives its index. */
export function variantIndex(name: string, value: unknown, variants: readonly string[]): number {
  const index: number = variants.indexOf(value as string);
  if (index < 0) throw wrongType(name, `one of '${variants.join("', '")}'`, value);
  return index;
}

interface TypedArrayClass<Typed> {
  readonly name: string;
  new (length: number): Typed;
  new (source: ArrayLike<number>): Typed;
}

/** Read by its tag, which unlike `instanceof` also holds for arrays from another frame or realm. */
export function typedArrayKind(value: unknown): unknown {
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

export function copyTypedArray<Typed>(
  name: string,
  value: unknown,
  Class: TypedArrayClass<Typed>,
): Typed {
  if (typedArrayKind(value) !== Class.name) throw wrongType(name, `of type ${Class.name}`, value);
  return converted(name, value, Class);
}

/** Copies a typed array of any kind that holds plain numbers. */
function converted<Typed>(name: string, value: unknown, Class: TypedArrayClass<Typed>): Typed {
  try {
    return allocate((): Typed => new Class(value as ArrayLike<number>));
  } catch (error) {
    throw isError(error, 'TypeError')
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
function copyCells<Typed extends Uint8Array | Float64Array>(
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
  const copy: Typed = allocate((): Typed => new Class(length));
  forEachEntry(name, list, (entry: unknown, index: number): void => {
    copy[index] = read(entry);
  });
  return copy;
}

export function copyNumbers(name: string, value: unknown, length: number): Float64Array {
  return copyCells(name, value, length, Float64Array, (entry: unknown): number =>
    number('the entry', entry),
  );
}

/** Copies a list of any length. A typed array's entries need no checks, so it is copied whole. */
export function copyNumberList(name: string, value: unknown): Float64Array {
  const kind: unknown = typedArrayKind(value);
  if (typeof kind === 'string' && !kind.startsWith('Big')) {
    return converted(name, value, Float64Array);
  }
  return copyNumbers(name, value, arrayLike(name, value).length);
}

export function copyFlags(name: string, value: unknown, length: number): Uint8Array {
  return copyCells(name, value, length, Uint8Array, (entry: unknown): number => {
    if (typeof entry === 'boolean' || entry === 0 || entry === 1) return Number(entry);
    throw wrongType('the entry', 'true, false, 0 or 1', entry);
  });
}

/** Refuses only what a byte would misread. The core checks the range. */
function byteReader(name: string, most: number): (entry: unknown) => number {
  return (entry: unknown): number => {
    if (typeof entry === 'number' && (entry & 0xff) === entry) return entry;
    throw wrongType(name, `an integer from 0 to ${most}`, entry);
  };
}

export function copyAreas(name: string, value: unknown, length: number): Uint8Array {
  return copyCells(name, value, length, Uint8Array, byteReader('area', 63));
}

export function copySides(
  name: string,
  value: unknown,
  length: number,
  most: number = 15,
): Uint8Array {
  return copyCells(name, value, length, Uint8Array, byteReader('closedSides', most));
}
