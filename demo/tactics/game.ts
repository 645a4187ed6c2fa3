// The rules of the board. It asks the grid for everything, and knows nothing of the page.

import {
  type Cell,
  type CellCost,
  type RouteResult,
  Wayfinder,
  type WorldXZ,
} from '@cranberry-forge/wayfinder';
import { type Board, gapFrom, isAmong, isSame } from './board.js';

export const MOVE_POINTS: number = 6;
const SIGHT: number = 9;

interface MoveOptions {
  avoid: Cell[];
  stopAt: Cell[];
  turnCost?: number;
  facing?: WorldXZ;
}

export interface GameState {
  closedSides: number[];
  scout: Cell;
  facing: WorldXZ;
  guards: Cell[];
}

export class Game {
  board: Board;
  scout: Cell;
  facing: WorldXZ = { x: 1, z: 0 };
  guards: Cell[];
  turnCost: number = 0;

  constructor(board: Board) {
    this.board = board;
    this.scout = board.start.scout;
    this.guards = [...board.start.guards];
  }

  capture(): GameState {
    const { scout, facing, guards, board } = this;
    const { closedSides = new Uint8Array(board.grid.size) } = board.grid.terrain();
    return { closedSides: [...closedSides], scout, facing, guards };
  }

  restore({ closedSides, ...pieces }: GameState): void {
    this.board.grid.setTerrain({ closedSides: Uint8Array.from(closedSides) });
    Object.assign(this, pieces);
  }

  /** A grid's configuration is fixed, so its walls and ledges move to a new one. */
  moveOnto(board: Board): void {
    const state: GameState = this.capture();
    this.board = board;
    this.restore(state);
  }

  /** The cells that a guard could step to. */
  zones(): Cell[] {
    const { grid } = this.board;
    return this.guards.flatMap((guard: Cell): Cell[] =>
      grid instanceof Wayfinder
        ? grid.cellsWithin(guard, 1, { filter: { linkKinds: [] } }).slice(1)
        : grid.neighbors(guard),
    );
  }

  range(): CellCost[] {
    return this.board.grid.cellsWithin(this.scout, MOVE_POINTS, this.#options());
  }

  sight(): Cell[] {
    const { grid, cells } = this.board;
    return grid
      .visibleCells(this.scout, SIGHT)
      .filter((cell: Cell): boolean => isAmong(cells, cell));
  }

  routeTo(cell: Cell): RouteResult {
    return this.board.grid.findPath(this.scout, cell, this.#options());
  }

  /** Does nothing if the cell is out of range. */
  moveTo(cell: Cell): void {
    const { cells, points, cost, links = [] } = this.routeTo(cell);
    if (cost === null || cost > MOVE_POINTS) return;
    for (let index: number = 1; index < cells.length; index++) {
      if (links.some((link: { index: number }): boolean => link.index === index - 1)) continue;
      this.facing = gapFrom(this.board, cells[index - 1], points[index]);
    }
    this.scout = cell;
  }

  toggleGuard(cell: Cell): void {
    const others: Cell[] = this.guards.filter((guard: Cell): boolean => !isSame(guard, cell));
    const isFree: boolean = !isSame(cell, this.scout) && !this.board.grid.getCell(cell).blocked;
    this.guards = others.length === this.guards.length && isFree ? [...others, cell] : others;
  }

  /** Whether the step from a cell to one beside it is closed. */
  isClosed(from: Cell, to: Cell): boolean {
    const bit: number = this.board
      .around(from)
      .findIndex((cell: Cell): boolean => isSame(cell, to));
    return (this.board.grid.getClosedSides(from) & (1 << bit)) !== 0;
  }

  /** A ledge drops away from `from`. Setting what is there already takes it away. */
  toggleSide(from: Cell, to: Cell, kind: 'wall' | 'ledge'): void {
    if (!isAmong(this.board.cells, to)) return;
    const isThere: boolean =
      this.isClosed(to, from) && this.isClosed(from, to) === (kind === 'wall');
    this.board.grid.setEdges([
      { from, to, blocked: !isThere && kind === 'wall' },
      { from: to, to: from, blocked: !isThere, twoWay: false },
    ]);
  }

  /** Only a grid of squares prices turns. */
  #options(): MoveOptions {
    const { guards, turnCost, facing } = this;
    const turns: Partial<MoveOptions> =
      this.board.grid instanceof Wayfinder ? { turnCost, facing } : {};
    return { avoid: guards, stopAt: this.zones(), ...turns };
  }
}
