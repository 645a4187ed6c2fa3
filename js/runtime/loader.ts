// Starts a wasm binary that the build wrote into a string, and carries calls to it.

import type { WayfinderErrorCode } from '../generated/grid/core.js';
import { type ArgWriter, ResultReader } from './codec.js';
import { WayfinderError } from './errors.js';

/** The characters from `#` on stand for ranks, and the two after those are the escapes. */
const FIRST_DIGIT: number = 35;
const DIGITS: number = 90;

export interface InlinedBinary {
  /** All 256 byte values, from the most common to the least. */
  readonly ranking: readonly number[];
  readonly text: string;
}

/**
 * Base64 spreads each byte over its neighbours, which hides repeats from gzip and makes the download
 * a quarter larger. Here a byte always gives the same characters: one if it is among the binary's
 * most common bytes, otherwise an escape and one more. All are printable ASCII.
 */
function unpack({ ranking, text }: InlinedBinary): Uint8Array<ArrayBuffer> {
  const bytes: Uint8Array<ArrayBuffer> = new Uint8Array(text.length);
  let length: number = 0;
  let page: number = 0;
  for (let index: number = 0; index < text.length; index++) {
    const digit: number = text.charCodeAt(index) - FIRST_DIGIT;
    if (digit >= DIGITS) {
      page = digit - DIGITS + 1;
    } else {
      bytes[length++] = ranking[page * DIGITS + digit];
      page = 0;
    }
  }
  return bytes.subarray(0, length);
}

/** What the runtime needs of a binary's generated glue. */
export interface Glue {
  initSync(source: { module: WebAssembly.Module }): { readonly memory: WebAssembly.Memory };
  connect(
    makeError: (code: WayfinderErrorCode, message: string) => Error,
    attachments: unknown[],
  ): void;
  reserveArgs(length: number): number;
}

/** Cloudflare's workerd compiles WebAssembly only while a worker's modules load. */
function isWorkerd(): boolean {
  return (
    (globalThis as { navigator?: { userAgent?: string } }).navigator?.userAgent ===
    'Cloudflare-Workers'
  );
}

function advice(cause: unknown): string {
  if (typeof WebAssembly !== 'object') {
    return 'This engine has none, as Hermes in React Native has none. Run Wayfinder in a WebView, or on a server.';
  }
  if (isWorkerd()) {
    return (
      'On Cloudflare Workers, import Wayfinder at the top of the worker, and set compatibility_date to 2025-06-01 ' +
      `or later, or the flag allow_eval_during_startup. The engine said: ${cause}`
    );
  }
  return (
    "A Content Security Policy must allow 'wasm-unsafe-eval' in script-src, and the engine must be Chrome 115, " +
    `Firefox 115, Safari 16.4, Node 20.19 or later. The engine said: ${cause}`
  );
}

function instantiate(binary: InlinedBinary, glue: Glue): WebAssembly.Memory {
  try {
    return glue.initSync({ module: new WebAssembly.Module(unpack(binary)) }).memory;
  } catch (cause) {
    const error: WayfinderError = new WayfinderError(
      'LIMIT_REACHED',
      `WebAssembly could not start. ${advice(cause)}`,
    );
    throw Object.assign(error, { cause });
  }
}

/**
 * One inlined wasm binary. It starts synchronously on first use, because a top-level await breaks
 * `require()`, some bundlers and a worker's first message.
 */
export class Instance {
  readonly #binary: InlinedBinary;
  readonly #glue: Glue;
  #memory: WebAssembly.Memory | undefined;
  #floats: Float64Array = new Float64Array(0);
  /** The typed arrays of the arguments or the result in transit. The core holds this list too. */
  readonly #attachments: unknown[] = [];

  constructor(binary: InlinedBinary, glue: Glue) {
    this.#binary = binary;
    this.#glue = glue;
    if (!isWorkerd()) return;
    try {
      this.start();
    } catch {
      // The first call tries again, and says what to do.
    }
  }

  start(): WebAssembly.Memory {
    if (this.#memory === undefined) {
      this.#memory = instantiate(this.#binary, this.#glue);
      this.#glue.connect(
        (code: WayfinderErrorCode, message: string): Error => new WayfinderError(code, message),
        this.#attachments,
      );
    }
    return this.#memory;
  }

  /**
   * Copies arguments into the core, and returns what its function takes for them. Call this inside
   * that function's parentheses: any other call in between could overwrite them.
   */
  send(args: ArgWriter | undefined): number {
    if (args === undefined) return 0;
    this.start();
    const address: number = this.#glue.reserveArgs(args.length);
    // If there was no room, the call itself says so.
    if (address !== 0) args.moveTo(this.#view(), address >>> 3, this.#attachments);
    return args.length;
  }

  /** Opens the result at an address that the core returned. */
  result(address: number): ResultReader {
    return new ResultReader(this.#view(), address >>> 3, this.#attachments);
  }

  /** All of memory as floats. Growing the memory empties the view. */
  #view(): Float64Array {
    if (this.#floats.length === 0) this.#floats = new Float64Array(this.start().buffer);
    return this.#floats;
  }
}

/** The glue's stack of borrowed references has 1,024 places, and each of these calls holds two. */
const MAX_DEPTH: number = 256;

let depth: number = 0;

/** Makes a call into a core that calls back. Endless recursion is refused before it can trap. */
export function nested<Result>(call: () => Result): Result {
  if (depth === MAX_DEPTH) {
    throw new WayfinderError('LIMIT_REACHED', `Callbacks are nested over ${MAX_DEPTH} deep.`);
  }
  depth++;
  try {
    return call();
  } finally {
    depth--;
  }
}
