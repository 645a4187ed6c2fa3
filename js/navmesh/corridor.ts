import { point } from '../runtime/checks.js';
import type { Letter } from '../runtime/letter.js';
import type { Slot } from '../runtime/slot.js';
import { packPath } from './arguments.js';
import {
  type AreaCorners,
  type Corners,
  type CorridorCheck,
  constants,
  type MeshCore,
  type Path,
  type PathStatus,
  type Point,
} from './core.js';
import { areaCornersFrom, cornersFrom, open } from './results.js';

/** Keeps a path valid while the agent and its target move. A refused call leaves it as it was. */
export interface Corridor {
  /** A copy of where the agent is. */
  readonly position: Point;
  /** A copy of where it is going. */
  readonly target: Point;
  /** Loads another path. */
  setPath(path: Path): void;
  /** The way ahead, from the position. After a commit it stops where the corridor breaks. */
  corners(): Corners;
  /** The same, with the areas that it leads through. */
  areas(): AreaCorners;
  /** Slides the position along the surface, and returns the point reached. */
  move(point: Point): Point;
  /** Slides the target along the surface, and returns the point reached. */
  moveTarget(point: Point): Point;
  /** Moves the position to the next link's landing, and returns that. It must be near the take-off. */
  crossLink(): Point;
  /** Straightens the corridor if a ray toward a point ahead gets through, and says whether it did. */
  shortcut(toward: Point): boolean;
  /** How many polygons from the start still hold after commits. */
  check(): CorridorCheck;
  /** Searches again from where the corridor breaks, and returns the status. */
  replan(): PathStatus;
}

/** Where the two points stand among a corridor's numbers. */
const POSITION: number = 0;
const TARGET: number = 3;

/** Holds plain numbers and no wasm memory, so there is nothing to free. */
export class MeshCorridor implements Corridor {
  readonly #mesh: Slot<MeshCore>;
  readonly #options: Float64Array | undefined;
  #state: Float64Array = new Float64Array(0);

  constructor(mesh: Slot<MeshCore>, path: Path, options: Float64Array | undefined) {
    this.#mesh = mesh;
    this.#options = options;
    this.setPath(path);
  }

  get position(): Point {
    return this.#pointAt(POSITION);
  }

  get target(): Point {
    return this.#pointAt(TARGET);
  }

  setPath(path: Path): void {
    const packed: Float64Array = packPath(path);
    this.#adopt(this.#mesh.use().follow(packed, this.#options));
  }

  corners(): Corners {
    return cornersFrom(open(this.#mesh.use().corners(this.#state, false, this.#options)));
  }

  areas(): AreaCorners {
    return areaCornersFrom(open(this.#mesh.use().corners(this.#state, true, this.#options)));
  }

  move(to: Point): Point {
    const checked: Point = point('point', to);
    this.#adopt(this.#mesh.use().movePosition(this.#state, checked, this.#options));
    return this.position;
  }

  moveTarget(to: Point): Point {
    const checked: Point = point('point', to);
    this.#adopt(this.#mesh.use().moveTarget(this.#state, checked, this.#options));
    return this.target;
  }

  crossLink(): Point {
    this.#adopt(this.#mesh.use().crossLink(this.#state, this.#options));
    return this.position;
  }

  shortcut(toward: Point): boolean {
    const checked: Point = point('toward', toward);
    return this.#adopt(this.#mesh.use().shortcut(this.#state, checked, this.#options)) === 1;
  }

  check(): CorridorCheck {
    const letter: Letter = open(this.#mesh.use().check(this.#state, this.#options));
    return { valid: letter.integer(), total: letter.integer() };
  }

  replan(): PathStatus {
    return constants.statuses[this.#adopt(this.#mesh.use().replan(this.#state, this.#options))];
  }

  /** Keeps the numbers that a change posted, and returns its answer. */
  #adopt(address: number): number {
    const letter: Letter = open(address);
    const answer: number = letter.integer();
    this.#state = letter.floats();
    return answer;
  }

  #pointAt(index: number): Point {
    return { x: this.#state[index], y: this.#state[index + 1], z: this.#state[index + 2] };
  }
}
