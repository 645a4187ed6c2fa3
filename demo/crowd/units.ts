// The units: they stroll about until they are given an order. Positions are in cells.

import type { Cell, Crowd, CrowdAgentState, Wayfinder } from '@cranberry-forge/wayfinder';
import { randomCell } from './terrain.js';

export const UNIT_COUNT: number = 2000;
export const RADIUS: number = 0.4;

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
      this.#stroll(this.#crowd.add(this.#anywhere(), { radius: RADIUS, maxSpeed }));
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

  #anywhere(): Cell {
    const { x, z } = this.#grid.nearestOpen(randomCell()) ?? randomCell();
    return { x: x + 0.5, z: z + 0.5 };
  }

  #stroll(id: number): void {
    this.#crowd.setTarget(id, this.#anywhere());
  }
}
