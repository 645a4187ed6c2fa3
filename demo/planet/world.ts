// The planet, the ends of its route, and what the brushes do to it.

import {
  Planet,
  type PlanetCell,
  type PlanetCellEdit,
  type WorldPoint,
} from '@cranberry-forge/wayfinder/planet';
import { Vector3 } from 'three';
import type { End } from '../shared/markers.js';
import { CELLS, FACE_SIZE } from './cells.js';
import { makeLandscape } from './landscape.js';

/** The seed and the ends were chosen together, for a route over three faces in the first view. */
const SEED: number = 136;
const FIRST_ENDS: Readonly<Record<End, PlanetCell>> = {
  start: { face: 4, x: 15, z: 5 },
  goal: { face: 0, x: 20, z: 17 },
};
/** In planet radii. The widest cells are 0.05 across, so a stroke has no holes. */
const BRUSH_RADIUS: number = 0.05;

export interface WorldState {
  bytes: number[];
  walls: number[];
  ends: Record<End, PlanetCell>;
}

export class World {
  readonly planet: Planet = new Planet({ faceSize: FACE_SIZE });
  readonly ends: Record<End, PlanetCell> = { ...FIRST_ENDS };
  /** The indices of painted walls. To the planet, they and the sea are just blocked cells. */
  readonly walls: Set<number> = new Set();
  readonly #centres: readonly Vector3[] = CELLS.map(
    (cell: PlanetCell): Vector3 => new Vector3().copy(this.planet.cellToWorld(cell)),
  );

  constructor() {
    this.reset();
  }

  reset(): void {
    this.planet.setTerrain(makeLandscape(this.#centres, SEED));
    this.walls.clear();
    Object.assign(this.ends, FIRST_ENDS);
  }

  capture(): WorldState {
    return { bytes: [...this.planet.toBytes()], walls: [...this.walls], ends: this.ends };
  }

  restore({ bytes, walls, ends }: WorldState): void {
    this.planet.setTerrain(Planet.fromBytes(Uint8Array.from(bytes)).terrain());
    this.walls.clear();
    for (const index of walls) this.walls.add(index);
    Object.assign(this.ends, ends);
  }

  moveEnd(end: End, point: WorldPoint): void {
    this.ends[end] = this.planet.worldToCell(point) ?? this.ends[end];
  }

  /** Walls stand only on land. */
  buildWalls(points: WorldPoint[]): void {
    const onLand: number[] = this.#underBrush(points).filter(
      (index: number): boolean => !this.planet.getCell(CELLS[index]).blocked,
    );
    for (const index of onLand) this.walls.add(index);
    this.planet.setCells(
      onLand.map((index: number): PlanetCellEdit => ({ ...CELLS[index], blocked: true })),
    );
  }

  /** Makes plain land of walls, hills and sea alike. */
  erase(points: WorldPoint[]): void {
    const indices: number[] = this.#underBrush(points);
    for (const index of indices) this.walls.delete(index);
    this.planet.setCells(
      indices.map(
        (index: number): PlanetCellEdit => ({ ...CELLS[index], blocked: false, cost: 1 }),
      ),
    );
  }

  /** Measured in space, so the brush reaches over a seam. */
  #underBrush(points: WorldPoint[]): number[] {
    return [...CELLS.keys()].filter((index: number): boolean =>
      points.some(
        (point: WorldPoint): boolean => this.#centres[index].distanceTo(point) < BRUSH_RADIUS,
      ),
    );
  }
}
