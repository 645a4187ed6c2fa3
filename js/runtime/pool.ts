/** Whatever a {@link Pool} holds. The links are the pool's own. */
export interface Resident {
  bytes: number;
  older: Resident | undefined;
  newer: Resident | undefined;
  /** Leaves the pool and wasm memory. Returns false if it cannot. */
  evict(): boolean;
}

/**
 * The newest residents stay whatever their size. So huge maps that take turns do not evict each
 * other, and the objects that one call works on cannot be evicted in the middle of it.
 */
const ALWAYS_KEPT: number = 4;

/** Objects in wasm memory that share a byte budget, from the least recently used to the most. */
export class Pool {
  readonly #budget: number;
  #bytes: number = 0;
  #count: number = 0;
  #oldest: Resident | undefined;
  #newest: Resident | undefined;

  constructor(budget: number) {
    this.#budget = budget;
  }

  add(resident: Resident): void {
    resident.older = this.#newest;
    if (this.#newest === undefined) this.#oldest = resident;
    else this.#newest.newer = resident;
    this.#newest = resident;
    this.#bytes += resident.bytes;
    this.#count++;

    while (this.#bytes > this.#budget && this.#count > ALWAYS_KEPT) {
      if (!this.#oldest?.evict()) break;
    }
  }

  remove(resident: Resident): void {
    const { older, newer } = resident;
    if (older === undefined) this.#oldest = newer;
    else older.newer = newer;
    if (newer === undefined) this.#newest = older;
    else newer.older = older;
    resident.older = undefined;
    resident.newer = undefined;
    this.#bytes -= resident.bytes;
    this.#count--;
  }
}
