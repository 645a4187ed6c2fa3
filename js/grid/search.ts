import { number } from '../runtime/checks.js';
import { Disposer, type UsingSupport } from '../runtime/disposer.js';
import { type Reload, Slot } from '../runtime/slot.js';
import {
  type Cell,
  type GridCore,
  type OptionsInput,
  type RouteResult,
  SearchCore,
} from './core.js';
import { buildRoute } from './results.js';

/** A search spread over frames. After an edit or a restore of its grid, it throws `STALE`. */
export interface PathSearch extends UsingSupport {
  /** Expands up to `maxNodes` more cells, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): RouteResult;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

/** Starts a search. It holds no grid, so an abandoned search that is still resident keeps none alive. */
function starter(start: Cell, goal: Cell, options?: OptionsInput): Reload<SearchCore, GridCore> {
  return (grid: GridCore): SearchCore =>
    new SearchCore(grid, start.x, start.z, goal.x, goal.z, options);
}

/** A spilled search keeps only its arguments and how far it got, and replays. */
function spill(
  begin: Reload<SearchCore, GridCore>,
  core: SearchCore,
): Reload<SearchCore, GridCore> {
  const budget: number = core.replayBudget();
  return (grid: GridCore): SearchCore => {
    const replayed: SearchCore = begin(grid);
    if (budget > 0) replayed.step(grid, budget);
    return replayed;
  };
}

export class SlicedSearch extends Disposer implements PathSearch {
  readonly #grid: Slot<GridCore>;
  readonly #edition: number;
  readonly #slot: Slot<SearchCore, GridCore>;

  constructor(grid: Slot<GridCore>, start: Cell, goal: Cell, options?: OptionsInput) {
    super();
    const begin: Reload<SearchCore, GridCore> = starter(start, goal, options);
    this.#grid = grid;
    this.#edition = grid.use().edition;
    this.#slot = new Slot(begin(grid.use()), spill.bind(undefined, begin));
  }

  step(maxNodes: number): boolean {
    const budget: number = number('maxNodes', maxNodes);
    const grid: GridCore = this.#unchangedGrid();
    return this.#slot.use(grid).step(grid, budget);
  }

  finish(): RouteResult {
    const grid: GridCore = this.#unchangedGrid();
    return buildRoute(this.#slot.use(grid).finish(grid));
  }

  dispose(): void {
    this.#slot.dispose();
  }

  /** Checked here too, since a replay on an edited grid would pass for a fresh search. */
  #unchangedGrid(): GridCore {
    this.#slot.checkAlive();
    const grid: GridCore = this.#grid.use();
    grid.checkEdition(this.#edition);
    return grid;
  }
}
