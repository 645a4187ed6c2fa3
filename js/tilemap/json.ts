import { allocate, invalid } from '../runtime/errors.js';

/** Far more than the core reads. */
const MAX_DEPTH: number = 256;

/** A hole reads as `null`, but a sparse array can be long enough to take minutes. */
const MAX_HOLE_INDEX: number = 2 ** 16;

function refuse(name: string, fault: string): never {
  throw invalid(`${name} is not plain JSON data: it ${fault}.`);
}

/** By its tag, which also holds for another realm's. */
function unboxed(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const isBoxed: boolean = /^.object (Number|String|Boolean).$/.test(
    Object.prototype.toString.call(value),
  );
  return isBoxed ? value.valueOf() : value;
}

/**
 * Copies data as JSON sees it. The caller's getters run here, so that their exceptions are not
 * mistaken for those of `JSON.stringify`.
 */
function copy(name: string, given: unknown, ancestors: readonly unknown[]): unknown {
  const toJson: unknown = (given as { toJSON?: unknown } | undefined)?.toJSON;
  const value: unknown = unboxed(typeof toJson === 'function' ? toJson.call(given) : given);
  // JSON would write `NaN` as a `null` that reads as left out, and a typed array as an object.
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') refuse(name, 'holds a bigint');
  if (typeof value !== 'object' || value === null) return value;
  if (ancestors.includes(value) || ancestors.length > MAX_DEPTH)
    refuse(name, 'is circular or too deep');

  const inside: readonly unknown[] = [...ancestors, value];
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, field]: [string, unknown]) => [
        key,
        copy(name, field, inside),
      ]),
    );
  }
  const list: ArrayLike<unknown> = value as ArrayLike<unknown>;
  const entries: unknown[] = [];
  for (let index: number = 0; index < list.length; index++) {
    if (index > MAX_HOLE_INDEX && !(index in list)) refuse(name, 'has a huge array with holes');
    entries.push(copy(name, list[index], inside));
  }
  return entries;
}

export function stringify(name: string, parsed: object): string {
  const data: unknown = copy(name, parsed, []);
  return allocate((): string => JSON.stringify(data) ?? 'null');
}
