import type { UsingSupport } from '../runtime/disposer.js';
import type { Begin } from '../runtime/sliced.js';
import { type MeshCore, MeshSearchCore, type Path, type Point } from './core.js';

/** A search spread over frames. After a commit, it throws `STALE`. */
export interface MeshSearch extends UsingSupport {
  /** Expands up to `maxNodes` more nodes, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): Path;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

export function starter(start: Point, goal: Point, options?: Float64Array): Begin<MeshCore> {
  return (mesh: MeshCore): MeshSearchCore => new MeshSearchCore(mesh, start, goal, options);
}
