import { number } from './checks.js';
import { Disposer } from './disposer.js';
import { type Core, type Reload, Slot } from './slot.js';

/** A map that can tell whether it has changed. */
interface MapCore extends Core {
  readonly edition: number;
  checkEdition(edition: number): void;
}

interface SearchCore<World> extends Core {
  step(map: World, maxNodes: number): boolean;
  finish(map: World): number;
  replayBudget(): number;
}

/** Starts a search. It must hold no map, or an abandoned search would keep that alive. */
export type Begin<World> = Reload<SearchCore<World>, World>;

/** A spilled search keeps only its arguments and how far it got, and replays. */
function spill<World>(begin: Begin<World>, core: SearchCore<World>): Begin<World> {
  const budget: number = core.replayBudget();
  return (map: World): SearchCore<World> => {
    const replayed: SearchCore<World> = begin(map);
    try {
      if (budget > 0) replayed.step(map, budget);
    } catch (error) {
      replayed.free();
      throw error;
    }
    return replayed;
  };
}

/** A search that is spread over frames, on any kind of map. */
export class SlicedSearch<World extends MapCore, Result> extends Disposer {
  readonly #map: Slot<World>;
  readonly #edition: number;
  readonly #slot: Slot<SearchCore<World>, World>;
  readonly #build: (address: number) => Result;

  constructor(map: Slot<World>, begin: Begin<World>, build: (address: number) => Result) {
    super();
    this.#map = map;
    this.#edition = map.use().edition;
    this.#slot = new Slot(begin(map.use()), (spill<World>).bind(undefined, begin));
    this.#build = build;
  }

  step(maxNodes: number): boolean {
    const budget: number = number('maxNodes', maxNodes);
    const map: World = this.#unchangedMap();
    return this.#slot.use(map).step(map, budget);
  }

  finish(): Result {
    const map: World = this.#unchangedMap();
    return this.#build(this.#slot.use(map).finish(map));
  }

  dispose(): void {
    this.#slot.dispose();
  }

  /** Checked here too, since a replay on an edited map would pass for a fresh search. */
  #unchangedMap(): World {
    this.#slot.checkAlive();
    const map: World = this.#map.use();
    map.checkEdition(this.#edition);
    return map;
  }
}
