// Builds result objects from the numbers that the core posts at an address.

import { Letter } from '../runtime/letter.js';
import {
  constants,
  type FaceIsland,
  type IslandGraph,
  type IslandLink,
  instance,
  type PlanetCell,
  type PlanetCellState,
  type PlanetRoute,
  type WorldPoint,
} from './core.js';

function cellFrom(letter: Letter): PlanetCell {
  return { face: letter.integer(), x: letter.integer(), z: letter.integer() };
}

function islandFrom(letter: Letter): FaceIsland {
  return { id: letter.integer(), face: letter.integer(), cellCount: letter.integer() };
}

function linkFrom(letter: Letter): IslandLink {
  return {
    a: letter.integer(),
    b: letter.integer(),
    crossings: letter.list((): [PlanetCell, PlanetCell] => [cellFrom(letter), cellFrom(letter)]),
  };
}

export function buildPoint(address: number): WorldPoint {
  return new Letter(instance, address).point();
}

export function buildCells(address: number): PlanetCell[] {
  return new Letter(instance, address).list(cellFrom);
}

export function buildCellState(address: number): PlanetCellState {
  const letter: Letter = new Letter(instance, address);
  const { face, x, z } = cellFrom(letter);
  return { face, x, z, blocked: letter.boolean(), cost: letter.number() };
}

export function buildRoute(address: number): PlanetRoute {
  const letter: Letter = new Letter(instance, address);
  return {
    status: constants.routeStatuses[letter.integer()],
    cells: letter.list(cellFrom),
    points: letter.list((): WorldPoint => letter.point()),
    cost: letter.numberOrNull(),
    visited: letter.integer(),
    revision: letter.number(),
  };
}

export function buildIslandGraph(address: number): IslandGraph {
  const letter: Letter = new Letter(instance, address);
  return { islands: letter.list(islandFrom), links: letter.list(linkFrom) };
}
