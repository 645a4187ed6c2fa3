// Has Recast bake a level, and reads its polygons back, so that both libraries search the same ones.

import { init } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { measuredLevel } from './mesh-levels.js';
import { triangulate } from './polygons.js';

/** The input is already walkable ground, so nothing is eroded. Two voxels fit the thinnest wall. */
const CONFIG = { cs: 0.5, ch: 0.2, walkableRadius: 0 };

/**
 * @param {import('recast-navigation').DetourMeshTile} tile
 * @returns {import('./polygons.js').Polygons}
 */
function polygonsOf(tile) {
  const header = tile.header();
  const vertices = Array.from({ length: 3 * header.vertCount() }, (_, index) => tile.verts(index));
  const polygons = Array.from({ length: header.polyCount() }, (_, index) => {
    const polygon = tile.polys(index);
    return Array.from({ length: polygon.vertCount() }, (_, corner) => polygon.verts(corner));
  });
  return { vertices, polygons };
}

/**
 * Baking moves the walls a little, so the queries are measured anew.
 * @param {import('./mesh-levels.js').MeshLevel} source
 */
export async function bake({ name, geometry, queries }) {
  await init();
  const baked = generateSoloNavMesh(geometry.vertices, triangulate(geometry), CONFIG);
  if (!baked.success) throw new Error(`Recast could not bake ${name}: ${baked.error}`);
  const level = measuredLevel(`${name}, baked`, polygonsOf(baked.navMesh.getTile(0)), queries);
  return { level, detourMesh: baked.navMesh };
}
