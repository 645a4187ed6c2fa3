// Gives each island a small number, from which its colour is made.

import type { Planet, PlanetCell } from '@cranberry-forge/wayfinder/planet';
import { CELLS } from './cells.js';

export type Colouring = 'planet' | 'face';

/** The indices of each island's cells, largest island first. */
export function findIslands(planet: Planet, colouring: Colouring): number[][] {
  const islands: Map<number, number[]> = new Map();
  CELLS.forEach((cell: PlanetCell, index: number): void => {
    const id: number | null =
      colouring === 'face' ? planet.faceIslandAt(cell) : planet.islandAt(cell);
    if (id === null) return;
    const indices: number[] = islands.get(id) ?? [];
    indices.push(index);
    islands.set(id, indices);
  });
  return [...islands.values()].sort(
    (first: number[], second: number[]): number => second.length - first.length,
  );
}

/**
 * Maps each open cell's index to its island's number. An edit can change an island's id, so
 * numbers are handed down from `previous` instead, and the larger half of a split keeps its colour.
 */
export function numberIslands(
  islands: number[][],
  previous: ReadonlyMap<number, number>,
): Map<number, number> {
  const taken: Set<number> = new Set();
  const inherited: (number | undefined)[] = islands.map((indices: number[]): number | undefined => {
    const oldest: number | undefined = indices
      .map((index: number): number | undefined => previous.get(index))
      .filter((number: number | undefined): number is number => number !== undefined)
      .sort((first: number, second: number): number => first - second)[0];
    if (oldest === undefined || taken.has(oldest)) return undefined;
    taken.add(oldest);
    return oldest;
  });

  const numbers: Map<number, number> = new Map();
  let unused: number = 0;
  islands.forEach((indices: number[], rank: number): void => {
    while (taken.has(unused)) unused++;
    const number: number = inherited[rank] ?? unused++;
    for (const index of indices) numbers.set(index, number);
  });
  return numbers;
}
