// The rules of the board. It asks the grid for everything, and knows nothing of the page.

import type {
  Cell,
  CellCost,
  RangeOptions,
  RouteResult,
  Wayfinder,
} from '@cranberry-forge/wayfinder';
import { beside, GAP_ROW, GUARDS, makeLevel, SCOUT, SIDES, SIZE } from './level.js';

export const MOVE_POINTS: number = 6;
const SIGHT: number = 9;

export function isSame(one: Cell, other: Cell): boolean {
  return one.x === other.x && one.z === other.z;
}

export function isOnBoard({ x, z }: Cell): boolean {
  return x >= 0 && z >= 0 && x < SIZE.width && z < SIZE.height && z !== GAP_ROW;
}

export class Game {
  grid: Wayfinder;
  scout: Cell = SCOUT;
  facing: Cell = SIDES.east;
  guards: Cell[] = [...GUARDS];
  turnCost: number = 0;

  constructor(diagonalCost: number) {
    this.grid = makeLevel(diagonalCost);
  }

  /** A grid's configuration is fixed, so its terrain and links move to a new one. */
  setDiagonalCost(diagonalCost: number): void {
    const grid: Wayfinder = makeLevel(diagonalCost);
    const { closedSides = new Uint8Array(grid.size) } = this.grid.terrain();
    grid.setTerrain({ closedSides });
    this.grid = grid;
  }

  /** The cells that a guard could step to. */
  zones(): Cell[] {
    return this.guards.flatMap((guard: Cell): Cell[] =>
      this.grid.cellsWithin(guard, 1, { filter: { linkKinds: [] } }).slice(1),
    );
  }

  range(): CellCost[] {
    return this.grid.cellsWithin(this.scout, MOVE_POINTS, this.#options());
  }

  sight(): Cell[] {
    return this.grid.visibleCells(this.scout, SIGHT).filter(isOnBoard);
  }

  routeTo(cell: Cell): RouteResult {
    return this.grid.findPath(this.scout, cell, this.#options());
  }

  /** Does nothing if the cell is out of range. */
  moveTo(cell: Cell): void {
    const { cells, cost, links = [] } = this.routeTo(cell);
    if (cost === null || cost > MOVE_POINTS) return;
    for (let index: number = 1; index < cells.length; index++) {
      if (links.some((link: { index: number }): boolean => link.index === index - 1)) continue;
      this.facing = {
        x: cells[index].x - cells[index - 1].x,
        z: cells[index].z - cells[index - 1].z,
      };
    }
    this.scout = cell;
  }

  toggleGuard(cell: Cell): void {
    const others: Cell[] = this.guards.filter((guard: Cell): boolean => !isSame(guard, cell));
    const isFree: boolean = !isSame(cell, this.scout) && !this.grid.getCell(cell).blocked;
    this.guards = others.length === this.guards.length && isFree ? [...others, cell] : others;
  }

  /** Whether a cell cannot be left by one of its sides. */
  isClosed(cell: Cell, side: Cell): boolean {
    const bit: number = Object.values(SIDES).findIndex((known: Cell): boolean =>
      isSame(known, side),
    );
    return (this.grid.getClosedSides(cell) & (1 << bit)) !== 0;
  }

  /** A ledge drops away from `from`. Setting what is there already takes it away. */
  toggleSide(from: Cell, side: Cell, kind: 'wall' | 'ledge'): void {
    const to: Cell = beside(from, side);
    if (!isOnBoard(to)) return;
    const isThere: boolean =
      this.isClosed(to, { x: -side.x, z: -side.z }) &&
      this.isClosed(from, side) === (kind === 'wall');
    this.grid.setEdges([
      { from, to, blocked: !isThere && kind === 'wall' },
      { from: to, to: from, blocked: !isThere, twoWay: false },
    ]);
  }

  #options(): RangeOptions {
    return {
      avoid: this.guards,
      stopAt: this.zones(),
      turnCost: this.turnCost,
      facing: this.facing,
    };
  }
}
