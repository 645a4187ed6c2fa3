import type { WayfinderErrorCode } from '../generated/grid/core.js';
import { WayfinderError } from './errors.js';
import { type InlinedBinary, unpack } from './inlined.js';

/** What the runtime needs of a binary's generated glue. */
export interface Glue {
  initSync(source: { module: WebAssembly.Module }): { readonly memory: WebAssembly.Memory };
  setErrorFactory(factory: (code: WayfinderErrorCode, message: string) => Error): void;
}

function instantiate(binary: InlinedBinary, glue: Glue): WebAssembly.Memory {
  try {
    return glue.initSync({ module: new WebAssembly.Module(unpack(binary)) }).memory;
  } catch (cause) {
    const error: WayfinderError = new WayfinderError(
      'LIMIT_REACHED',
      "WebAssembly could not start. A Content Security Policy must allow 'wasm-unsafe-eval' in " +
        'script-src, and the engine must be Chrome 115, Firefox 115, Safari 16.4, Node 20.19 or ' +
        `later. The engine said: ${cause}`,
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

  constructor(binary: InlinedBinary, glue: Glue) {
    this.#binary = binary;
    this.#glue = glue;
  }

  start(): WebAssembly.Memory {
    if (this.#memory === undefined) {
      this.#memory = instantiate(this.#binary, this.#glue);
      this.#glue.setErrorFactory(
        (code: WayfinderErrorCode, message: string): Error => new WayfinderError(code, message),
      );
    }
    return this.#memory;
  }

  /** All of memory as floats. Valid until the next call into the core, which may grow it. */
  floats(): Float64Array {
    if (this.#floats.length === 0) this.#floats = new Float64Array(this.start().buffer);
    return this.#floats;
  }
}

/** The index in {@link Instance.floats} of an address that the core returned. */
export function floatIndex(address: number): number {
  return address >>> 3;
}
