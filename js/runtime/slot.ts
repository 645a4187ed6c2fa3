// Why nobody has to call free().
//
// Finalizers never run inside a synchronous loop, so they alone cannot bound wasm memory. Past a
// byte budget, the least recently used object is spilled to plain JavaScript data that only its
// owner holds. If the owner was dropped, the garbage collector takes that data; if not, the object
// is loaded again on its next use.

import { WayfinderError } from './errors.js';
import { Pool, type Resident } from './pool.js';

/** An object in wasm memory. */
export interface Core {
  heapBytes(): number;
  free(): void;
}

/** Loads a spilled object again. An object that works on a map is given that map. */
export type Reload<Kind, Context = void> = (context: Context) => Kind;

/** Copies an object out of wasm memory. */
export type Spill<Kind, Context> = (core: Kind) => Reload<Kind, Context>;

const MEBIBYTE: number = 2 ** 20;

/** What each resident costs in JavaScript, so that tiny objects cannot pile up without end. */
const BOOKKEEPING_BYTES: number = 1024;

/** Large objects have their own pool, so that a stream of small ones never evicts them. */
const LARGE_BYTES: number = 16 * MEBIBYTE;
const smallPool: Pool = new Pool(64 * MEBIBYTE);
const largePool: Pool = new Pool(256 * MEBIBYTE);

/** An object that came back from a spill is known to be in use, and gets more room. */
const reloadedPool: Pool = new Pool(512 * MEBIBYTE);

/** The object in use. It is in no pool, and is measured only when another takes its place. */
let active: { retire(): void } | undefined;

/** Gives memory back early, whenever the engine does get to run finalizers. */
const finalizers: FinalizationRegistry<{ release(): void }> = new FinalizationRegistry(
  (tenancy: { release(): void }): void => tenancy.release(),
);

/** The state behind a slot. Pools hold this and not the slot, so the slot can be collected. */
class Tenancy<Kind extends Core, Context> implements Resident {
  bytes: number = 0;
  older: Resident | undefined;
  newer: Resident | undefined;
  core: Kind | undefined;
  reload: Reload<Kind, Context> | undefined;
  wasReloaded: boolean = false;
  readonly #spill: Spill<Kind, Context>;
  #pool: Pool | undefined;

  constructor(core: Kind, spill: Spill<Kind, Context>) {
    this.core = core;
    this.#spill = spill;
  }

  activate(): void {
    this.#leavePool();
    active?.retire();
    active = this;
  }

  retire(): void {
    this.bytes = (this.core?.heapBytes() ?? 0) + BOOKKEEPING_BYTES;
    const poolBySize: Pool = this.bytes < LARGE_BYTES ? smallPool : largePool;
    this.#pool = this.wasReloaded ? reloadedPool : poolBySize;
    this.#pool.add(this);
  }

  evict(): boolean {
    let reload: Reload<Kind, Context>;
    try {
      reload = this.#spill(this.core as Kind);
    } catch {
      // There was no memory for the copy. The object is intact, and stays where it is.
      return false;
    }
    this.release();
    this.reload = reload;
    return true;
  }

  release(): void {
    // The registry would otherwise hold the spilled copy until finalizers run.
    finalizers.unregister(this);
    this.#leavePool();
    if (active === this) active = undefined;
    this.core?.free();
    this.core = undefined;
    this.reload = undefined;
  }

  #leavePool(): void {
    this.#pool?.remove(this);
    this.#pool = undefined;
  }
}

/** Owns one object in wasm memory, for as long as the slot itself is reachable. */
export class Slot<Kind extends Core, Context = void> {
  readonly #tenancy: Tenancy<Kind, Context>;

  constructor(core: Kind, spill: Spill<Kind, Context>) {
    this.#tenancy = new Tenancy(core, spill);
    finalizers.register(this, this.#tenancy, this.#tenancy);
    this.#tenancy.activate();
  }

  /**
   * The object, loaded again if it was spilled. Read all arguments first: a caller's getter could
   * use other objects and so evict this one.
   */
  use(context: Context): Kind {
    const tenancy: Tenancy<Kind, Context> = this.#tenancy;
    if (tenancy !== active) {
      tenancy.core ??= this.#reload(context);
      tenancy.activate();
    }
    return tenancy.core as Kind;
  }

  /** Throws if the object was disposed, without loading it. */
  checkAlive(): void {
    if (this.#tenancy.core === undefined && this.#tenancy.reload === undefined) {
      throw new WayfinderError('DISPOSED', 'This object was disposed. Make a new one.');
    }
  }

  dispose(): void {
    this.#tenancy.release();
  }

  #reload(context: Context): Kind {
    this.checkAlive();
    const tenancy: Tenancy<Kind, Context> = this.#tenancy;
    const core: Kind = (tenancy.reload as Reload<Kind, Context>)(context);
    tenancy.reload = undefined;
    tenancy.wasReloaded = true;
    finalizers.register(this, tenancy, tenancy);
    return core;
  }
}
