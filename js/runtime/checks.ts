// Checks of the shape of JavaScript values. Ranges and every other rule are the core's to check.

import { invalid, type WayfinderError } from './errors.js';

export type Fields = Readonly<Record<string, unknown>>;

const LONGEST_QUOTE: number = 40;

/** Names a value for a message, without calling its `toString`. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    const cut: boolean = value.length > LONGEST_QUOTE;
    return JSON.stringify(cut ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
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

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** Requires an object literal. `keys` are only for the message. */
export function plainObject(name: string, value: unknown, keys: readonly string[]): Fields {
  if (typeof value !== 'object' || value === null || !isPlain(value)) {
    throw wrongType(name, `a plain object like { ${keys.join(', ')} }`, value);
  }
  return value as Fields;
}

/** Requires a plain object that has no keys but these. */
export function record(name: string, value: unknown, keys: readonly string[]): Fields {
  const fields: Fields = plainObject(name, value, keys);
  for (const key in fields) {
    if (!keys.includes(key) && Object.hasOwn(fields, key)) {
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

/** Makes a reader that gives a value's index among `choices`. */
export function oneOf(choices: readonly string[]): (name: string, value: unknown) => number {
  return (name: string, value: unknown): number => {
    const index: number = choices.indexOf(value as string);
    if (index < 0) throw wrongType(name, `one of '${choices.join("', '")}'`, value);
    return index;
  };
}
