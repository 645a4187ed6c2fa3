// A saved crowd runs on in lockstep, whatever happens to it and to its map.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { at, block, intrusion, PERSON, positionOf } from '../support/crowd/scenes.js';
import {
  assertAt,
  assertStates,
  DOORWAY,
  EAST,
  ROOMS,
  run,
  testOnBoth,
  WEST,
} from '../support/crowd/worlds.js';
import { Wayfinder } from '../support/grid/library.js';
import { rectangle, toMesh } from '../support/navmesh/meshes.js';
import { assertRefused } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';
import { forceEviction } from '../support/robustness/eviction.js';

const copyOf = (map) => map.constructor.fromBytes(map.toBytes());

/** A call that any crowd with the same agents accepts or refuses alike. */
function randomCall(random, count) {
  const point = at(0.5 + 20 * random.fraction(), 0.5 + 11 * random.fraction());
  const [id, ids] = [random.below(count), block(1, 8, () => random.below(count))];
  const agent = {
    radius: random.pick([0.15, 0.3]),
    maxSpeed: random.pick([0, 1.4, 6, 40]),
    priority: random.pick([10, 50]),
    pushable: random.chance(0.8),
    stopWithin: random.pick([0, 0.3, 2]),
    links: random.pick(['auto', 'manual']),
    filter: random.pick([{}, { costs: { 0: 2 } }, { linkKinds: [] }]),
  };
  const [name, ...parameters] = random.pick([
    ['add', point, agent],
    ['remove', id],
    ['configure', id, agent],
    ['teleport', id, point],
    ['setTarget', id, point],
    ['setTarget', ids, point],
    ['setVelocity', id, at(point.x - 10, point.z - 6)],
    ['stop', id],
    ['finishLink', id],
  ]);
  return (crowd) => {
    try {
      return crowd[name](...parameters);
    } catch (error) {
      assert.match(error.message, /no agent|no ground|not waiting/);
      return error.code;
    }
  };
}

testOnBoth(
  'through random calls and edits, nobody is in a wall, and a restored copy keeps step',
  (world) => {
    for (let seed = 1; seed <= 12; seed++) {
      const [random, { map, build, link }] = [seeded(seed), world(ROOMS)];
      link(at(8.5, 2.5), at(12.5, 2.5), { twoWay: true });
      const [crowd, built] = [map.crowd(), []];
      const ids = block(6, 8, (x, z) => crowd.add(at(1.5 + x, 1.5 + z), PERSON));
      crowd.setTarget(ids, EAST);
      let copy;
      for (let frame = 0; frame < 400; frame++) {
        const isEdited = random.chance(0.03);
        const bytes = isEdited || frame % 37 === 0 ? crowd.toBytes() : undefined;
        if (isEdited && built.length > 3) built.shift().remove();
        else if (isEdited) {
          const [x, z] = [random.below(19), random.below(10)];
          const wall = [x, z, x + random.between(1, 2), z + random.between(1, 2)];
          const isApart = (other) =>
            wall[0] >= other[2] ||
            other[0] >= wall[2] ||
            wall[1] >= other[3] ||
            other[1] >= wall[3];
          if ([...ROOMS.walls, ...built.map(({ wall }) => wall)].every(isApart))
            built.push({ wall, remove: build(wall) });
        }
        // Saved before the edit or after it, and opened on a map that knows nothing of its past.
        if (bytes)
          copy = copyOf(map).crowd({ bytes: random.chance(0.5) ? bytes : crowd.toBytes() });
        const [call, seconds] = [randomCall(random, 50), random.pick([0, 1 / 60, 1 / 30, 0.1])];
        if (random.chance(0.4)) assert.equal(call(copy), call(crowd));
        assert.deepEqual(copy.update(seconds), crowd.update(seconds));
        assert.deepEqual(copy.positions, crowd.positions, `seed ${seed}, frame ${frame}`);
        const plan = { ...ROOMS, walls: [...ROOMS.walls, ...built.map(({ wall }) => wall)] };
        for (let id = 0; id < crowd.positions.length / 3; id++) {
          const point = positionOf(crowd, id);
          if (point.x === 0 || intrusion(plan, point, 0.15) < 1e-6) continue;
          assert.notEqual(
            crowd.agent(id).link,
            null,
            `seed ${seed}, frame ${frame}: ${id} is in a wall`,
          );
        }
      }
      assert.deepEqual(copy.toBytes(), crowd.toBytes());
    }
  },
);

testOnBoth(
  'a crowd survives being spilled with its map, between an edit and its update',
  (world) => {
    const [plain, spilled] = [() => {}, forceEviction].map((interrupt) => {
      const { map, build } = world(ROOMS);
      const crowd = map.crowd();
      crowd.setTarget(
        block(5, 5, (x, z) => crowd.add(at(1.5 + x, 1.5 + z), PERSON)),
        EAST,
      );
      run(crowd, 5);
      build(DOORWAY);
      interrupt();
      return [run(crowd, 15), crowd.toBytes()];
    });
    assert.deepEqual(spilled, plain);
  },
);

test('bytes that are damaged, or of another kind of map, are refused', () => {
  const [grid, mesh] = [new Wayfinder({ width: 9, height: 9 }), toMesh([rectangle(0, 0, 9, 9)])];
  const crowd = grid.crowd();
  crowd.add(WEST);
  const bytes = crowd.toBytes();
  assertRefused(() => mesh.crowd({ bytes }), 'INCOMPATIBLE_SNAPSHOT', /another kind of map/);
  for (const wrong of [bytes.slice(0, -9), bytes.with(60, bytes[60] ^ 1), grid.toBytes()])
    assert.throws(() => grid.crowd({ bytes: wrong }), { name: 'WayfinderError' });
});

testOnBoth(
  'a save of version 1 opens, and its agents finish what they were doing',
  (world, { name }) => {
    const { map, link } = world(ROOMS);
    link(at(8.5, 2.5), at(12.5, 2.5));
    const kind = name.includes('grid') ? 'grid' : 'navmesh';
    const bytes = readFileSync(new URL(`../fixtures/crowd-${kind}-v1.bin`, import.meta.url));
    const crowd = map.crowd({ bytes });
    assert.equal(crowd.count, 7);
    assertStates(crowd, [0], 'at-link');
    crowd.finishLink(0);
    run(crowd, 25);
    assertStates(crowd, [0, 2, 3, 4, 5, 6], 'arrived');
    for (const id of [0, 2, 3, 4, 5, 6]) assertAt(crowd, id, EAST, 1.5);
    assertAt(crowd, 7, at(1, 11), 0);
  },
);
