// Why nobody has to call free().
//
// Finalizers never run inside a synchronous loop, so they alone cannot bound wasm memory. Past a
// byte budget, the least recently used (LRU) object is evicted to plain JavaScript data that only
// its owner holds. If the owner was dropped, the garbage collector takes that data; if not, the
// object is loaded again on its next use.

import { WayfinderError } from './errors.js';

/** Whatever a {@link LruPool} holds. The links are the pool's own. */
interface LruEntry {
  bytes: number;
  older: LruEntry | undefined;
  newer: LruEntry | undefined;
  /** Leaves the pool and wasm memory. Returns false if it cannot. */
  evict(): boolean;
}

/**
 * The newest entries stay whatever their size. So huge maps that take turns do not evict each
 * other, and the objects that one call works on cannot be evicted in the middle of it.
 */
const MIN_ENTRIES: number = 4;

/** Objects in wasm memory that share a byte budget. Past it, they are evicted in LRU order. */
class LruPool {
  readonly #budget: number;
  #bytes: number = 0;
  #count: number = 0;
  #oldest: LruEntry | undefined;
  #newest: LruEntry | undefined;

  constructor(budget: number) {
    this.#budget = budget;
  }

  add(entry: LruEntry): void {
    entry.older = this.#newest;
    if (this.#newest === undefined) this.#oldest = entry;
    else this.#newest.newer = entry;
    this.#newest = entry;
    this.#bytes += entry.bytes;
    this.#count++;

    while (this.#bytes > this.#budget && this.#count > MIN_ENTRIES) {
      if (!this.#oldest?.evict()) break;
    }
  }

  remove(entry: LruEntry): void {
    const { older, newer } = entry;
    if (older === undefined) this.#oldest = newer;
    else older.newer = newer;
    if (newer === undefined) this.#newest = older;
    else newer.older = older;
    entry.older = undefined;
    entry.newer = undefined;
    this.#bytes -= entry.bytes;
    this.#count--;
  }
}

/** An object in wasm memory. */
export interface Core {
  heapBytes(): number;
  free(): void;
}

/** Loads an evicted object again. An object that works on a map is given that map. */
export type Reload<Kind, Context = void> = (context: Context) => Kind;

/** Copies an object out of wasm memory. */
export type Evict<Kind, Context> = (core: Kind) => Reload<Kind, Context>;

const MEBIBYTE: number = 2 ** 20;

/** What each entry costs in JavaScript, so that tiny objects cannot pile up without end. */
const BOOKKEEPING_BYTES: number = 1024;

/** Objects that share budgets. They never evict those of another family. */
export interface Family {
  /** The object in use. It is in no pool, and is measured only when another takes its place. */
  active: { deactivate(): void } | undefined;
  readonly small: LruPool;
  /** Large objects have their own pool, so that a stream of small ones never evicts them. */
  readonly large: LruPool;
  /** An object that came back from an eviction is known to be in use, and gets more room. */
  readonly reloaded: LruPool;
}

const LARGE_BYTES: number = 16 * MEBIBYTE;

/** The budgets are in mebibytes. */
function newFamily(small: number, large: number, reloaded: number): Family {
  return {
    active: undefined,
    small: new LruPool(small * MEBIBYTE),
    large: new LruPool(large * MEBIBYTE),
    reloaded: new LruPool(reloaded * MEBIBYTE),
  };
}

const maps: Family = newFamily(64, 256, 512);

/** For what a game makes many of, and uses beside a map in every frame. */
export const companions: Family = /* @__PURE__ */ newFamily(32, 64, 512);

/** Gives memory back early, whenever the engine does get to run finalizers. Without any, the budgets suffice. */
const finalizers: FinalizationRegistry<{ release(): void }> | undefined =
  typeof FinalizationRegistry === 'function'
    ? new FinalizationRegistry((state: { release(): void }): void => state.release())
    : undefined;

/** The state behind a handle. Pools hold this and not the handle, so the handle can be collected. */
class HandleState<Kind extends Core, Context> implements LruEntry {
  bytes: number = 0;
  older: LruEntry | undefined;
  newer: LruEntry | undefined;
  core: Kind | undefined;
  reload: Reload<Kind, Context> | undefined;
  wasReloaded: boolean = false;
  readonly family: Family;
  readonly #copyOut: Evict<Kind, Context>;
  #pool: LruPool | undefined;

  constructor(core: Kind, evict: Evict<Kind, Context>, family: Family) {
    this.family = family;
    this.core = core;
    this.#copyOut = evict;
  }

  activate(): void {
    this.#leavePool();
    this.family.active?.deactivate();
    this.family.active = this;
  }

  deactivate(): void {
    this.bytes = (this.core?.heapBytes() ?? 0) + BOOKKEEPING_BYTES;
    const { small, large, reloaded } = this.family;
    const poolBySize: LruPool = this.bytes < LARGE_BYTES ? small : large;
    this.#pool = this.wasReloaded ? reloaded : poolBySize;
    this.#pool.add(this);
  }

  evict(): boolean {
    let reload: Reload<Kind, Context>;
    try {
      reload = this.#copyOut(this.core as Kind);
    } catch {
      // There was no memory for the copy. The object is intact, and stays where it is.
      return false;
    }
    this.release();
    this.reload = reload;
    return true;
  }

  release(): void {
    // The registry would otherwise hold the evicted copy until finalizers run.
    finalizers?.unregister(this);
    this.#leavePool();
    if (this.family.active === this) this.family.active = undefined;
    this.core?.free();
    this.core = undefined;
    this.reload = undefined;
  }

  #leavePool(): void {
    this.#pool?.remove(this);
    this.#pool = undefined;
  }
}

/** Owns one object in wasm memory, for as long as the handle itself is reachable. */
export class Handle<Kind extends Core, Context = void> {
  readonly #state: HandleState<Kind, Context>;

  constructor(core: Kind, evict: Evict<Kind, Context>, family: Family = maps) {
    this.#state = new HandleState(core, evict, family);
    finalizers?.register(this, this.#state, this.#state);
    this.#state.activate();
  }

  /**
   * The object, loaded again if it was evicted. Read all arguments first: a caller's getter could
   * use other objects and so evict this one.
   */
  use(context: Context): Kind {
    const state: HandleState<Kind, Context> = this.#state;
    if (state !== state.family.active) {
      state.core ??= this.#reload(context);
      state.activate();
    }
    return state.core as Kind;
  }

  /** Throws if the object was disposed, without loading it. */
  checkAlive(): void {
    if (this.#state.core === undefined && this.#state.reload === undefined) {
      throw new WayfinderError('DISPOSED', 'This object was disposed. Make a new one.');
    }
  }

  dispose(): void {
    this.#state.release();
  }

  #reload(context: Context): Kind {
    this.checkAlive();
    const state: HandleState<Kind, Context> = this.#state;
    const core: Kind = (state.reload as Reload<Kind, Context>)(context);
    state.reload = undefined;
    state.wasReloaded = true;
    finalizers?.register(this, state, state);
    return core;
  }
}

/** The type of `Symbol.dispose` if the program's libraries declare it, and otherwise nothing. */
type DisposeKey = SymbolConstructor extends { readonly dispose: infer Key extends symbol }
  ? Key
  : never;

/** Lets `using` take an object, without making every program load the types for that. */
export type UsingSupport = Record<DisposeKey, () => void>;

function withSymbol(): new () => UsingSupport {
  class Base {}
  if (Symbol.dispose !== undefined) {
    Object.defineProperty(Base.prototype, Symbol.dispose, {
      configurable: true,
      writable: true,
      value(this: { dispose(): void }): void {
        this.dispose();
      },
    });
  }
  return Base as new () => UsingSupport;
}

/** The base of every class with a `dispose()`. It adds `Symbol.dispose` where the engine has it. */
export const Disposer: new () => UsingSupport = withSymbol();
