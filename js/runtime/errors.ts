import type { WayfinderErrorCode } from '../generated/grid/core.js';

/** Shared through the symbol registry, so that two copies of the package know each other's errors. */
const BRAND: symbol = Symbol.for('@cranberry-forge/wayfinder/error');

/** What every refused call throws. The refused call has changed nothing. */
export class WayfinderError extends Error {
  /** The kind of refusal. Branch on this; the message is for people. */
  readonly code: WayfinderErrorCode;

  constructor(code: WayfinderErrorCode, message: string) {
    super(message);
    this.name = 'WayfinderError';
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must match only its own instances
    const { prototype } = this;
    if (prototype !== WayfinderError.prototype)
      return Object.prototype.isPrototypeOf.call(prototype, Object(value));
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function invalid(message: string): WayfinderError {
  return new WayfinderError('INVALID_INPUT', message);
}

/** By its name, since under Jest the typed arrays and their errors are of another realm. */
export function isError(error: unknown, name: string): error is Error {
  return (error as Error | undefined)?.name === name;
}

/** Runs an allocation that is sized by input, and reports its failure as our own error. */
export function allocate<Buffer>(make: () => Buffer): Buffer {
  try {
    return make();
  } catch (error) {
    if (!isError(error, 'RangeError')) throw error;
    throw new WayfinderError('LIMIT_REACHED', `JavaScript memory is used up: ${error.message}`);
  }
}

/** Puts `list[index]` before a refusal of one entry. A caller's own exception is left as it is. */
export function inEntry(list: string, index: number, error: unknown): unknown {
  if (!(error instanceof WayfinderError)) return error;
  return new WayfinderError(error.code, `${list}[${index}]: ${error.message}`);
}
