// Runs the Recast recipe of the docs, as it is printed there, beside Detour's own answers.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { init, NavMeshQuery, setRandomSeed } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { project, ROOT } from '../package/consumer.js';

async function importRecipe() {
  const page = readFileSync(join(ROOT, 'docs', 'guides', 'navmesh-sources.md'), 'utf8');
  const [source] = page.match(/^\/\/ from-recast\.js\n.*?(?=^```)/ms);
  return import(pathToFileURL(join(project({ 'recipe.js': source }), 'recipe.js')).href);
}

/** Each of 200 random points of Detour's mesh must be on ours, at the same height. */
export async function assertRecipeKeepsHeights({ vertices, indices, options }, more = {}) {
  const { agentRadius, agentHeight, maxClimb, maxSlope, cellSize, cellHeight } = options;
  await init();
  const { navMesh } = generateSoloNavMesh(vertices, indices, {
    cs: cellSize,
    ch: cellHeight,
    walkableRadius: Math.ceil(agentRadius / cellSize),
    walkableHeight: Math.ceil(agentHeight / cellHeight),
    walkableClimb: Math.floor(maxClimb / cellHeight),
    walkableSlopeAngle: maxSlope,
    ...more,
  });
  const mesh = (await importRecipe()).fromRecast(navMesh);
  const query = new NavMeshQuery(navMesh);
  setRandomSeed(1);
  const points = Array.from({ length: 200 }, () => query.findRandomPoint().randomPoint);
  const isOff = (point) => !(Math.abs((mesh.heightAt(point) ?? Infinity) - point.y) < 0.01);
  assert.equal(points.filter(isOff).length, 0, 'points are off the mesh');
}
