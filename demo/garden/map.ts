// The map as an accessible grid: its cells, their labels, and the keyboard.

import type { Cell, CellState, RouteResult } from '@cranberry-forge/wayfinder';
import { onStroke } from '../shared/strokes.js';
import { type Garden, SIZE } from './garden.js';

const MOVES: Readonly<Record<string, Cell>> = {
  ArrowLeft: { x: -1, z: 0 },
  ArrowRight: { x: 1, z: 0 },
  ArrowUp: { x: 0, z: -1 },
  ArrowDown: { x: 0, z: 1 },
  Home: { x: -SIZE.width, z: 0 },
  End: { x: SIZE.width, z: 0 },
};

function clamp(index: number, count: number): number {
  return Math.max(0, Math.min(count - 1, index));
}

function appendWithRole(parent: HTMLElement, role: string): HTMLElement {
  const child: HTMLElement = parent.appendChild(document.createElement('div'));
  child.setAttribute('role', role);
  return child;
}

function describeTerrain({ blocked, cost }: CellState): string {
  if (blocked) return 'planter, blocked';
  return cost > 1 ? `flower bed, cost ${cost}` : 'lawn';
}

export class MapView {
  readonly #cells: Map<HTMLElement, Cell> = new Map();
  readonly #rows: HTMLElement[][] = [];
  readonly #paint: (cells: Cell[], begins: boolean) => void;
  /** The one cell that Tab stops at. */
  #cursor: Cell = { x: 0, z: 0 };

  constructor(map: HTMLElement, paint: (cells: Cell[], begins: boolean) => void) {
    this.#paint = paint;
    for (let z: number = 0; z < SIZE.height; z++) {
      const row: HTMLElement = appendWithRole(map, 'row');
      this.#rows.push([]);
      for (let x: number = 0; x < SIZE.width; x++) this.#addCell(row, { x, z });
    }
    this.#moveCursor(this.#cursor);
    map.addEventListener('keydown', (event: KeyboardEvent): void => this.#press(event));
    onStroke(map, SIZE, paint);
  }

  draw({ grid, start, goal }: Garden, route: RouteResult): void {
    for (const [box, cell] of this.#cells) {
      const isHere = ({ x, z }: Cell): boolean => x === cell.x && z === cell.z;
      const state: CellState = grid.getCell(cell);
      box.classList.toggle('planter', state.blocked);
      box.classList.toggle('bed', !state.blocked && state.cost > 1);
      box.classList.toggle('start', isHere(start));
      box.classList.toggle('goal', isHere(goal));
      box.dataset.cost = String(Number(state.cost.toPrecision(3)));

      const notes: string[] = [describeTerrain(state)];
      if (isHere(start)) notes.push('start');
      if (isHere(goal)) notes.push('goal');
      if (route.cells.some(isHere)) notes.push('on the route');
      box.setAttribute(
        'aria-label',
        `Column ${cell.x + 1}, row ${cell.z + 1}: ${notes.join(', ')}`,
      );
    }
  }

  #addCell(row: HTMLElement, cell: Cell): void {
    const box: HTMLElement = appendWithRole(row, 'gridcell');
    box.tabIndex = -1;
    box.addEventListener('focus', (): void => this.#moveCursor(cell));
    // A screen reader activates a cell with a click that no pointer made.
    box.addEventListener('click', (event: MouseEvent): void => {
      if (event.detail === 0) this.#paint([cell], true);
    });
    this.#cells.set(box, cell);
    this.#rows[cell.z].push(box);
  }

  #moveCursor(cell: Cell): void {
    this.#rows[this.#cursor.z][this.#cursor.x].tabIndex = -1;
    this.#rows[cell.z][cell.x].tabIndex = 0;
    this.#cursor = cell;
  }

  #press(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const from: Cell = this.#cursor;
    const move: Cell | undefined = MOVES[event.key];
    if (move !== undefined) {
      const to: Cell = {
        x: clamp(from.x + move.x, SIZE.width),
        z: clamp(from.z + move.z, SIZE.height),
      };
      this.#rows[to.z][to.x].focus();
      if (event.shiftKey && event.key.startsWith('Arrow')) this.#paint([from, to], true);
    } else if (event.key === ' ' || event.key === 'Enter') {
      this.#paint([from], true);
    } else {
      return;
    }
    event.preventDefault();
  }
}
