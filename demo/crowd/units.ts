// The units: they stroll about until they are given an order. Positions are in cells.

import type { Cell, Crowd, CrowdAgentState, Wayfinder } from '@cranberry-forge/wayfinder';
import { randomCell, SIZE } from './terrain.js';

export const UNIT_COUNT: number = 2000;
export const RADIUS: number = 0.4;

/** How far one stroll may lead each way. At the border it is turned back. */
const STROLL: number = 20;

export class Units {
  readonly #grid: Wayfinder;
  readonly #crowd: Crowd;
  /** Those that have an order, and so do not stroll. */
  readonly ordered: Set<number> = new Set();
  selected: number[] = [];
  /** Where the selected ones were sent. */
  goal: Cell | undefined;

  constructor(grid: Wayfinder) {
    this.#grid = grid;
    this.#crowd = grid.crowd();
    while (this.#crowd.count < UNIT_COUNT) {
      const maxSpeed: number = 3.5 + Math.random();
      this.#stroll(this.#crowd.add(this.#openNear(randomCell()), { radius: RADIUS, maxSpeed }));
    }
  }

  get positions(): Float64Array {
    return this.#crowd.positions;
  }

  get velocities(): Float64Array {
    return this.#crowd.velocities;
  }

  update(seconds: number): void {
    for (const { id } of this.#crowd.update(seconds)) if (!this.ordered.has(id)) this.#stroll(id);
  }

  /** Selects those in the box that two cells span. */
  select(one: Cell, other: Cell): void {
    const isBetween = (value: number, end: number, otherEnd: number): boolean =>
      value >= Math.min(end, otherEnd) && value < Math.max(end, otherEnd) + 1;
    const { positions } = this;
    this.selected = [...Array(UNIT_COUNT).keys()].filter(
      (id: number): boolean =>
        isBetween(positions[3 * id], one.x, other.x) &&
        isBetween(positions[3 * id + 2], one.z, other.z),
    );
    this.goal = undefined;
  }

  order(cell: Cell): void {
    if (this.selected.length === 0) return;
    this.goal = { x: cell.x + 0.5, z: cell.z + 0.5 };
    this.#crowd.setTarget(this.selected, this.goal);
    for (const id of this.selected) this.ordered.add(id);
  }

  dismiss(): void {
    for (const id of this.ordered) this.#stroll(id);
    this.ordered.clear();
    this.selected = [];
    this.goal = undefined;
  }

  countSelected(state: CrowdAgentState): number {
    return this.selected.filter((id: number): boolean => this.#crowd.agent(id).state === state)
      .length;
  }

  get isGoalInWall(): boolean {
    const cell: Cell | null = this.goal ? this.#grid.worldToCell(this.goal) : null;
    return cell !== null && this.#grid.getCell(cell).blocked;
  }

  /** The crowd says 'unreachable' only at the end of a walk. The grid knows at once. */
  countCutOff(): number {
    const cellOf = (point: Cell): Cell => {
      const cell: Cell = { x: Math.floor(point.x), z: Math.floor(point.z) };
      return this.#grid.nearestOpen(cell) ?? cell;
    };
    if (this.goal === undefined) return 0;
    const goal: Cell = cellOf(this.goal);
    return this.selected.filter(
      (id: number): boolean =>
        !this.#grid.isReachable(cellOf(this.#crowd.agent(id).position), goal),
    ).length;
  }

  #openNear(cell: Cell): Cell {
    const { x, z } = this.#grid.nearestOpen(cell) ?? cell;
    return { x: x + 0.5, z: z + 0.5 };
  }

  #stroll(id: number): void {
    const near = (value: number, size: number): number =>
      Math.floor(size - Math.abs(size - Math.abs(value + STROLL * (2 * Math.random() - 1))));
    const { x, z } = this.#crowd.agent(id).position;
    this.#crowd.setTarget(id, this.#openNear({ x: near(x, SIZE.width), z: near(z, SIZE.height) }));
  }
}
