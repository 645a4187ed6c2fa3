// Runs a test of a crowd on both kinds of map.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Wayfinder } from '../grid/library.js';
import { NavMesh } from '../navmesh/meshes.js';
import {
  at,
  deepestOverlap,
  distance,
  gridWorld,
  meshWorld,
  PERSON,
  positionOf,
} from './scenes.js';

/** Each also has `link`, between the middles of two cells, which returns its id and what removes it. */
const WORLDS = {
  grid(plan) {
    const world = gridWorld(Wayfinder, plan);
    const cell = ({ x, z }) => ({ x: Math.floor(x), z: Math.floor(z) });
    const link = (from, to, options) => {
      const id = world.map.addLink({
        from: cell(from),
        to: cell(to),
        cost: distance(from, to),
        ...options,
      });
      return { id, remove: () => world.map.removeLink(id) };
    };
    return { ...world, link };
  },
  navmesh(plan, radius = PERSON.radius) {
    const world = meshWorld(NavMesh, plan, radius);
    const link = (from, to, options) => {
      let id;
      world.map.commit((edit) => {
        id = edit.addLink({ from, to, ...options });
      });
      return { id, remove: () => world.map.commit((edit) => edit.removeLink(id)) };
    };
    return { ...world, link };
  },
};

export function testOnBoth(title, check) {
  for (const [kind, world] of Object.entries(WORLDS))
    test(`on a ${kind}, ${title}`, (context) => check(world, context));
}

/** Gives the events. Unless `radii` is left out, no overlap may be deeper than 15%. */
export function run(crowd, seconds, { radii, hasLinks, onFrame } = {}) {
  const events = [];
  for (let frame = 0; frame < Math.round(30 * seconds); frame++) {
    events.push(...crowd.update(1 / 30));
    // One on a link is off the ground.
    const bodies = radii?.map((radius, id) =>
      hasLinks && crowd.agent(id).link ? Number.NaN : radius,
    );
    const overlap = deepestOverlap(crowd.positions, bodies ?? []);
    assert.ok(overlap <= 0.15, `an overlap of ${overlap} in frame ${frame}`);
    onFrame?.(frame / 30);
  }
  return events;
}

export const radiiOf = (ids) => ids.map(() => PERSON.radius);

export function assertAt(crowd, id, point, within = PERSON.radius) {
  const position = positionOf(crowd, id);
  assert.ok(distance(position, point) <= within, `agent ${id} is at ${position.x}, ${position.z}`);
}

export function assertStates(crowd, ids, state) {
  assert.deepEqual(
    ids.map((id) => crowd.agent(id).state),
    ids.map(() => state),
  );
}

export function assertStill(crowd) {
  const before = crowd.positions.slice();
  assert.deepEqual(run(crowd, 2), []);
  assert.deepEqual(crowd.positions, before);
  assert.ok(crowd.velocities.every((value) => value === 0));
}

/** Two rooms. The wall between them is from 10 to 11, and has a door at `DOORWAY`. */
export const ROOMS = {
  width: 21,
  depth: 12,
  walls: [
    [10, 0, 11, 8],
    [10, 10, 11, 12],
  ],
};
export const DOORWAY = [10, 8, 11, 10];
export const [WEST, EAST] = [at(3.5, 2.5), at(17.5, 2.5)];
