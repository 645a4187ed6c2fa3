import type { Cell } from '@cranberry-forge/wayfinder';
import type { ScreenPoint } from './cursor.js';

/** The cells after `from` up to `to`, so that a quick drag leaves no gaps. */
function cellsBetween(from: Cell, to: Cell): Cell[] {
  const steps: number = Math.max(Math.abs(to.x - from.x), Math.abs(to.z - from.z));
  return Array.from({ length: steps }, (_: unknown, index: number): Cell => {
    const share: number = (index + 1) / steps;
    return {
      x: Math.round(from.x + (to.x - from.x) * share),
      z: Math.round(from.z + (to.z - from.z) * share),
    };
  });
}

export function cellUnder(
  surface: HTMLElement,
  size: { width: number; height: number },
  event: ScreenPoint,
): Cell {
  const box: DOMRect = surface.getBoundingClientRect();
  return {
    x: Math.floor(((event.clientX - box.left) / box.width) * size.width),
    z: Math.floor(((event.clientY - box.top) / box.height) * size.height),
  };
}

/** Reports each cell that a mouse, finger or pen is dragged over. */
export function onStroke(
  surface: HTMLElement,
  size: { width: number; height: number },
  paint: (cells: Cell[], begins: boolean) => void,
): void {
  const lastCells: Map<number, Cell> = new Map();

  function paintInside(cells: Cell[], begins: boolean): void {
    const inside: Cell[] = cells.filter(
      ({ x, z }: Cell): boolean => x >= 0 && z >= 0 && x < size.width && z < size.height,
    );
    if (inside.length > 0) paint(inside, begins);
  }

  surface.addEventListener('pointerdown', (event: PointerEvent): void => {
    if (event.button !== 0) return;
    const cell: Cell = cellUnder(surface, size, event);
    surface.setPointerCapture(event.pointerId);
    lastCells.set(event.pointerId, cell);
    paintInside([cell], true);
  });
  surface.addEventListener('pointermove', (event: PointerEvent): void => {
    const last: Cell | undefined = lastCells.get(event.pointerId);
    if (last === undefined) return;
    const cell: Cell = cellUnder(surface, size, event);
    lastCells.set(event.pointerId, cell);
    paintInside(cellsBetween(last, cell), false);
  });
  surface.addEventListener('lostpointercapture', (event: PointerEvent): void => {
    lastCells.delete(event.pointerId);
  });
}
