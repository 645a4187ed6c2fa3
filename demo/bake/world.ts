// A baked mesh with the crates that cut it, and the trip across it.

import {
  type Explanation,
  type MeshEdit,
  NavMesh,
  type Path,
  type Point,
  type VolumeShape,
} from '@cranberry-forge/wayfinder/navmesh';

/** Where things stand. It outlives a bake. */
export interface Places {
  start: Point;
  goal: Point;
  crates: Point[];
  crateSide: number;
}

/** Whether a save may be trusted. */
export function arePlaces({ start, goal, crates, crateSide }: Places): boolean {
  const coordinates = ({ x, y, z }: Point): number[] => [x, y, z];
  const numbers: number[] = [start, goal, ...crates].flatMap(coordinates);
  return crates.length > 0 && crateSide > 0 && [...numbers, crateSide].every(Number.isFinite);
}

/** A click beside a wall, or on the art just above or below the mesh, still finds it. */
const SNAP: Point = { x: 2, y: 1, z: 2 };

export function crateYaw(index: number): number {
  return 0.5 * index;
}

/** It reaches below the crate's foot, to cut sloping ground too. */
function crateShape({ crates, crateSide }: Places, index: number): VolumeShape {
  const { x, y, z } = crates[index];
  const half: number = crateSide / 2;
  const halfExtents: Point = { x: half, y: half + 0.4, z: half };
  return { type: 'box', center: { x, y: y + half - 0.4, z }, halfExtents, yaw: crateYaw(index) };
}

/** The longest of a few trips, and crates of a size to suit it. */
function choosePlaces(mesh: NavMesh): Places {
  const draw = (seed: number): Point => mesh.randomPoint({ seed })?.point ?? { x: 0, y: 0, z: 0 };
  let best: Path | undefined;
  for (let seed: number = 0; seed < 40; seed += 2) {
    const path: Path = mesh.findPath(draw(seed), draw(seed + 1), { partial: true });
    if (path.length > (best?.length ?? 0)) best = path;
  }
  const points: Point[] = best?.points ?? [draw(0)];
  const crateSide: number = Math.min(0.3 + (best?.length ?? 0) / 30, 2);
  const crates: Point[] = [41, 42, 43].map(draw);
  return { start: points[0], goal: points[points.length - 1], crates, crateSide };
}

export class World {
  readonly mesh: NavMesh;
  readonly places: Places;
  readonly #obstacles: number[] = [];

  constructor(bytes: Uint8Array, agentRadius: number, places: Places | undefined) {
    this.mesh = NavMesh.fromBytes(bytes);
    this.places = structuredClone(places) ?? choosePlaces(this.mesh);
    this.mesh.commit((edit: MeshEdit): void => {
      for (const index of this.places.crates.keys()) {
        const shape: VolumeShape = crateShape(this.places, index);
        this.#obstacles.push(edit.addObstacle({ shape, padding: agentRadius }));
      }
    });
  }

  moveCrate(index: number, place: Point): void {
    this.places.crates[index] = place;
    this.mesh.commit((edit: MeshEdit): void => {
      edit.moveObstacle(this.#obstacles[index], crateShape(this.places, index));
    });
  }

  /** This passes over the tops of thin walls, but not over the hole that a crate has cut. */
  firstBesideMesh(points: Point[]): Point | undefined {
    const reach: number = this.places.crateSide + 2;
    const snap: Point = { x: reach, y: 1, z: reach };
    return points.find((point: Point): boolean => this.mesh.nearest(point, { snap }) !== null);
  }

  findPath(): Path {
    const { start, goal } = this.places;
    return this.mesh.findPath(start, goal, { snap: SNAP, partial: true, drape: true });
  }

  explain(): Explanation | null {
    return this.mesh.explain(this.places.start, this.places.goal, { snap: SNAP });
  }

  startIsland(): number | null {
    return this.mesh.islandAt(this.places.start, { snap: SNAP });
  }
}
