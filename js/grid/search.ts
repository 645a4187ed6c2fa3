import type { UsingSupport } from '../runtime/disposer.js';
import type { Begin } from '../runtime/sliced.js';
import {
  type Cell,
  type GridCore,
  type OptionsInput,
  type RouteResult,
  SearchCore,
} from './core.js';

/** A search spread over frames. After an edit or a restore of its grid, it throws `STALE`. */
export interface PathSearch extends UsingSupport {
  /** Expands up to `maxNodes` more cells, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): RouteResult;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

export function starter(start: Cell, goal: Cell, options?: OptionsInput): Begin<GridCore> {
  return (grid: GridCore): SearchCore =>
    new SearchCore(grid, start.x, start.z, goal.x, goal.z, options);
}
