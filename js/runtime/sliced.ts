// A search that is spread over frames, on any kind of map. src/search/sliced.rs does the work.

import { ArgWriter, type Opaque, type Read } from './codec.js';
import { type Core, Disposer, type Evict, Handle, type Reload } from './lifetime.js';
import type { Instance } from './loader.js';
import { number } from './validate.js';

export interface SearchSource<World> extends Core {
  readonly generation: number;
  checkGeneration(generation: number): void;
  beginPath(args: number): SearchCore<World>;
}

interface SearchCore<World> extends Core {
  step(map: World, maxNodes: number): boolean;
  finish(map: World): number;
  replayBudget(): number;
  takeOver(generation: number, replayBudget: number): void;
}

function begin<World extends SearchSource<World>>(
  instance: Instance,
  args: Opaque,
  map: World,
): SearchCore<World> {
  return map.beginPath(instance.send(new ArgWriter().opaque(args)));
}

/**
 * An evicted search keeps only its arguments and how far it got, and a new one takes over. These
 * functions must hold no map, or an abandoned search would keep that alive.
 */
function evictor<World extends SearchSource<World>>(
  instance: Instance,
  args: Opaque,
  generation: number,
): Evict<SearchCore<World>, World> {
  return (evicted: SearchCore<World>): Reload<SearchCore<World>, World> => {
    const budget: number = evicted.replayBudget();
    return (map: World): SearchCore<World> => {
      // A stale search is refused as that, and not for anything that beginning again would meet.
      map.checkGeneration(generation);
      const search: SearchCore<World> = begin(instance, args, map);
      search.takeOver(generation, budget);
      return search;
    };
  };
}

export class SlicedSearch<World extends SearchSource<World>, Result> extends Disposer {
  readonly #instance: Instance;
  readonly #map: Handle<World>;
  readonly #handle: Handle<SearchCore<World>, World>;
  readonly #read: Read<Result>;

  constructor(instance: Instance, map: Handle<World>, args: Opaque, read: Read<Result>) {
    super();
    const core: World = map.use();
    this.#instance = instance;
    this.#map = map;
    this.#handle = new Handle(
      begin(instance, args, core),
      evictor(instance, args, core.generation),
    );
    this.#read = read;
  }

  step(maxNodes: number): boolean {
    const budget: number = number('maxNodes', maxNodes);
    const map: World = this.#useMap();
    return this.#handle.use(map).step(map, budget);
  }

  finish(): Result {
    const map: World = this.#useMap();
    return this.#read(this.#instance.result(this.#handle.use(map).finish(map)));
  }

  dispose(): void {
    this.#handle.dispose();
  }

  #useMap(): World {
    this.#handle.checkAlive();
    return this.#map.use();
  }
}
