// Builds a planet's results, in the order of src/wasm/planet/records.rs.

import type { ResultReader } from '../runtime/codec.js';
import type { FaceIsland, IslandGraph, IslandLink, PlanetCell } from './core.js';

export function readCell(result: ResultReader): PlanetCell {
  return { face: result.integer(), x: result.integer(), z: result.integer() };
}

function readIsland(result: ResultReader): FaceIsland {
  return { id: result.integer(), face: result.integer(), cellCount: result.integer() };
}

function readLink(result: ResultReader): IslandLink {
  return {
    a: result.integer(),
    b: result.integer(),
    crossings: result.list((): [PlanetCell, PlanetCell] => [readCell(result), readCell(result)]),
  };
}

export function readCellCosts(result: ResultReader): (PlanetCell & { cost: number })[] {
  return result.list((): PlanetCell & { cost: number } => ({
    face: result.integer(),
    x: result.integer(),
    z: result.integer(),
    cost: result.number(),
  }));
}

export function readIslandGraph(result: ResultReader): IslandGraph {
  return { islands: result.list(readIsland), links: result.list(readLink) };
}
