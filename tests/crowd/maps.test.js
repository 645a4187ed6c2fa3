// A crowd follows its map: edits, links, floors, weights and closed sides.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { at, block, distance, intrusion, PERSON, positionOf } from '../support/crowd/scenes.js';
import {
  assertAt,
  assertStates,
  assertStill,
  DOORWAY,
  EAST,
  ROOMS,
  radiiOf,
  run,
  testOnBoth,
  WEST,
} from '../support/crowd/worlds.js';
import { Wayfinder } from '../support/grid/library.js';
import { NavMesh, rectangle, toGeometry, toMesh } from '../support/navmesh/meshes.js';

const SEALED = { ...ROOMS, walls: [[10, 0, 11, 12]] };
const [TAKE_OFF, LANDING] = [at(8.5, 5.5), at(12.5, 5.5)];

function send(map, from, to, agent) {
  const crowd = map.crowd();
  crowd.setTarget(crowd.add(from, { ...PERSON, ...agent }), to);
  return crowd;
}

const typesOf = (events) => events.map(({ type }) => type);

testOnBoth('an agent goes as near as it can when a door shuts, and on when it opens', (world) => {
  const { map, build } = world(ROOMS);
  const crowd = send(map, WEST, EAST);
  run(crowd, 2);
  const open = build(DOORWAY);
  assert.deepEqual(typesOf(run(crowd, 12)), ['unreachable']);
  assertAt(crowd, 0, at(9.7, 2.5));
  build([2, 10, 3, 11]);
  assertStill(crowd);
  assertStates(crowd, [0], 'unreachable');
  open();
  assert.deepEqual(typesOf(run(crowd, 14)), ['arrived']);
  assertAt(crowd, 0, EAST);
});

testOnBoth('a group waits at a shut door, and all go on when it opens', (world) => {
  const { map, build } = world(ROOMS);
  const [crowd, open] = [map.crowd(), build(DOORWAY)];
  const ids = block(5, 6, (x, z) => crowd.add(at(1.5 + x, 1.5 + z), PERSON));
  crowd.setTarget(ids, EAST);
  run(crowd, 20, { radii: radiiOf(ids) });
  assertStates(crowd, ids, 'unreachable');
  assertStill(crowd);
  open();
  run(crowd, 35, { radii: radiiOf(ids) });
  assertStates(crowd, ids, 'arrived');
  for (const id of ids) assertAt(crowd, id, EAST, 3.5);
});

testOnBoth('only those whose way an edit touches plan again', (world) => {
  const { map, build } = world({ width: 30, depth: 30 });
  const crowd = map.crowd({ maxPlans: 1 });
  const ids = block(1, 7, (_, z) => crowd.add(at(2, 2.5 + 4 * z), PERSON));
  for (const id of ids) crowd.setTarget(id, at(28, 2.5 + 4 * id));
  run(crowd, 1);
  const corners = () => ids.map((id) => crowd.agent(id).corners);
  const before = corners();
  build([15, 21, 16, 24]);
  // The one search of this update has to go to the one that needs it.
  crowd.update(0);
  assert.deepEqual(corners().toSpliced(5, 1), before.toSpliced(5, 1));
  assert.ok(corners()[5].some(({ z }) => Math.abs(z - 22.5) > 1.5));
});

testOnBoth('those under a new wall move to the nearest open ground, and go on', (world) => {
  const plan = { width: 30, depth: 30 };
  const { map, build } = world(plan);
  const crowd = map.crowd();
  const ids = block(6, 6, (x, z) => crowd.add(at(12.5 + x, 12.5 + z), PERSON));
  crowd.setTarget(ids.slice(18), at(3, 3));
  run(crowd, 0.5);
  const [wall, before] = [[13, 13, 17, 17], ids.map((id) => positionOf(crowd, id))];
  build(wall);
  crowd.update(0);
  for (const id of ids) {
    const { x, z } = before[id];
    assertAt(crowd, id, before[id], Math.max(0, Math.min(x - 13, 17 - x, z - 13, 17 - z)) + 0.75);
  }
  const onFrame = () => {
    for (const id of ids)
      assert.ok(intrusion({ ...plan, walls: [wall] }, positionOf(crowd, id), 0.3) < 1e-6);
  };
  run(crowd, 1, { onFrame });
  run(crowd, 30, { radii: radiiOf(ids), onFrame });
  assertStates(crowd, ids.slice(18), 'arrived');
  assertStill(crowd);
});

testOnBoth('a group takes a link in turn, at its speed', (world) => {
  const { map, link } = world(SEALED);
  const { id: linkId } = link(TAKE_OFF, LANDING, { kind: 2 });
  const crowd = map.crowd();
  const ids = block(4, 5, (x, z) => crowd.add(at(1.5 + x, 3.5 + z), PERSON));
  crowd.setTarget(ids, at(17.5, 5.5));
  const seen = new Set();
  const onFrame = () => {
    for (const id of ids.filter((id) => Math.abs(positionOf(crowd, id).x - 10.5) < 0.5)) {
      const { link, velocity } = crowd.agent(id);
      assert.deepEqual(link, { id: linkId, kind: 2, from: TAKE_OFF, to: LANDING });
      assert.ok(distance(velocity, at(0, 0)) <= PERSON.maxSpeed + 1e-9);
      seen.add(id);
    }
  };
  run(crowd, 40, { radii: radiiOf(ids), hasLinks: true, onFrame });
  assert.equal(seen.size, ids.length);
  assertStates(crowd, ids, 'arrived');
});

testOnBoth('two groups share a link that goes both ways', (world) => {
  const { map, link } = world(SEALED);
  link(TAKE_OFF, LANDING, { twoWay: true });
  const crowd = map.crowd();
  const groups = [2.5, 17.5].map((left) =>
    block(2, 4, (x, z) => crowd.add(at(left + x, 4 + z), PERSON)),
  );
  crowd.setTarget(groups[0], EAST);
  crowd.setTarget(groups[1], WEST);
  run(crowd, 60, { radii: radiiOf(groups.flat()), hasLinks: true });
  assertStates(crowd, groups.flat(), 'arrived');
  for (const id of groups[0]) assertAt(crowd, id, EAST, 2);
});

testOnBoth('a manual link waits for the game', (world) => {
  const { map, link } = world(SEALED);
  link(TAKE_OFF, LANDING);
  const crowd = send(map, WEST, EAST, { links: 'manual' });
  assert.deepEqual(typesOf(run(crowd, 15)), ['at-link']);
  assertAt(crowd, 0, TAKE_OFF);
  assertStates(crowd, [0], 'at-link');
  assertStill(crowd);
  crowd.finishLink(0);
  assertAt(crowd, 0, LANDING, 0);
  assert.deepEqual(typesOf(run(crowd, 6)), ['arrived']);
});

testOnBoth('a link is not taken if the filter forbids it, or once it is gone', (world) => {
  const { map, link } = world(SEALED);
  const { remove } = link(TAKE_OFF, LANDING, { kind: 1 });
  assert.deepEqual(typesOf(run(send(map, WEST, EAST, { filter: { linkKinds: [0] } }), 10)), [
    'unreachable',
  ]);
  const crowd = send(map, WEST, EAST);
  run(crowd, 3);
  remove();
  assert.deepEqual(typesOf(run(crowd, 10)), ['unreachable']);
});

test('agents on other floors do not see each other, and a ramp leads between them', () => {
  const ramp = { ring: [at(10, 0), at(20, 0, 1.5), at(20, 2, 1.5), at(10, 2)] };
  const back = { ring: [at(10, 2, 3), at(20, 2, 1.5), at(20, 4, 1.5), at(10, 4, 3)] };
  const landing = rectangle(20, 0, 23, 4, { y: 1.5 });
  const mesh = toMesh([
    rectangle(0, 0, 10, 4),
    rectangle(0, 0, 10, 4, { y: 3 }),
    ramp,
    back,
    landing,
  ]);
  const crowd = mesh.crowd();
  for (const [from, to, y] of [
    [1, 9, 0],
    [9, 1, 3],
  ])
    crowd.setTarget(crowd.add(at(from, 2, y), PERSON), at(to, 2, y));
  run(crowd, 7, {
    onFrame: () => assert.deepEqual([crowd.positions[2], crowd.positions[5]], [2, 2]),
  });
  assertStates(crowd, [0, 1], 'arrived');

  const ids = block(3, 3, (x, z) => crowd.add(at(2 + x, 1 + z), PERSON));
  crowd.setTarget(ids, at(4, 2, 3));
  const onFrame = () => {
    for (const point of ids.map((id) => positionOf(crowd, id)))
      assert.ok(Math.abs(mesh.nearest(point).point.y - point.y) < 1e-6);
  };
  run(crowd, 45, { onFrame });
  assertStates(crowd, ids, 'arrived');
  for (const id of ids) assert.ok(Math.abs(positionOf(crowd, id).y - 3) < 1e-9);
});

test('an agent waits while its tile is missing, and goes on when it is back', () => {
  const mesh = new NavMesh({ tileSize: 10 });
  const load = (x) =>
    mesh.commit((edit) => edit.setTile(x, 0, toGeometry([rectangle(10 * x, 0, 10 * x + 10, 10)])));
  [0, 1].forEach(load);
  const crowd = send(mesh, WEST, EAST);
  run(crowd, 1);
  mesh.commit((edit) => edit.removeTile(0, 0));
  assertStill(crowd);
  load(0);
  assert.deepEqual(typesOf(run(crowd, 12)), ['arrived']);
});

test('on either map, an agent keeps off ground that its filter prices or excludes', () => {
  const grid = new Wayfinder({ width: 21, height: 12 });
  grid.setCells(block(5, 8, (x, z) => ({ x: 8 + x, z, area: 1 })));
  const mesh = toMesh([
    rectangle(0, 0, 8, 12),
    rectangle(8, 0, 13, 8, { area: 1 }),
    rectangle(8, 8, 13, 12),
    rectangle(13, 0, 21, 12),
  ]);
  for (const map of [grid, mesh]) {
    const stepsInMud = (filter) => {
      const [crowd, steps] = [send(map, WEST, EAST, { filter }), []];
      assert.deepEqual(
        typesOf(run(crowd, 16, { onFrame: () => steps.push(positionOf(crowd, 0)) })),
        ['arrived'],
      );
      return steps.filter(({ x, z }) => x > 8.1 && x < 12.9 && z < 7.9).length;
    };
    assert.deepEqual([{ costs: { 1: 9 } }, { exclude: [1] }].map(stepsInMud), [0, 0]);
    assert.ok(stepsInMud(undefined) > 90);
  }
});

test('on a grid, an agent follows a road, and leaves it when it is flooded', () => {
  const grid = new Wayfinder({ width: 21, height: 12, defaultCost: 5 });
  const road = [
    ...block(15, 1, (x) => ({ x: 3 + x, z: 8 })),
    ...block(2, 6, (x, z) => ({ x: 3 + 14 * x, z: 2 + z })),
  ];
  grid.setCells(road.map((cell) => ({ ...cell, cost: 1 })));
  const farthest = (crowd) => {
    let most = 0;
    run(crowd, 22, { onFrame: () => (most = Math.max(most, crowd.positions[2])) });
    assertStates(crowd, [0], 'arrived');
    return most;
  };
  assert.ok(farthest(send(grid, WEST, EAST)) > 8);
  const crowd = send(grid, WEST, EAST);
  run(crowd, 0.5);
  grid.setCells(road.map((cell) => ({ ...cell, cost: 9 })));
  assert.ok(farthest(crowd) < 4);
});

test('on a grid, thin walls hold a pressing crowd, and a ledge is one-way', () => {
  const grid = new Wayfinder({ width: 21, height: 12 });
  const edge = (z, twoWay) => ({ from: { x: 11, z }, to: { x: 10, z }, blocked: true, twoWay });
  grid.setEdges(block(1, 12, (_, z) => edge(z, z !== 9)));
  const crowd = grid.crowd();
  const ids = block(5, 6, (x, z) => crowd.add(at(1.5 + x, 1.5 + z), PERSON));
  crowd.setTarget(ids, EAST);
  let before = crowd.positions.slice();
  const onFrame = () => {
    for (const id of ids) {
      const { x, z } = positionOf(crowd, id);
      if (x >= 11 !== before[3 * id] >= 11) assert.ok(x >= 11 && z > 9 && z < 10);
    }
    before = crowd.positions.slice();
  };
  run(crowd, 60, { radii: radiiOf(ids), onFrame });
  assertStates(crowd, ids, 'arrived');
  crowd.setTarget(ids, WEST);
  run(crowd, 20, { radii: radiiOf(ids), onFrame });
  assertStates(crowd, ids, 'unreachable');
});

test('on a grid in pixels, a wide agent plans only through gaps that it fits', () => {
  const grid = new Wayfinder({ width: 21, height: 12, cellSize: 32, origin: { x: -320, z: 64 } });
  grid.setCells(block(1, 12, (_, z) => ({ x: 10, z, blocked: ![2, 8, 9].includes(z) })));
  const crossingOf = (radius) => {
    const crowd = grid.crowd();
    crowd.setTarget(
      crowd.add({ x: -200, z: 144 }, { radius, maxSpeed: 120, maxAcceleration: 900 }),
      { x: 250, z: 144 },
    );
    let row;
    run(crowd, 10, {
      onFrame: () =>
        (row ??= crowd.positions[0] > 16 ? Math.floor((crowd.positions[2] - 64) / 32) : undefined),
    });
    return [row, crowd.agent(0).state];
  };
  assert.deepEqual([12, 16, 20, 33].map(crossingOf), [
    [2, 'arrived'],
    [2, 'arrived'],
    [8, 'arrived'],
    [undefined, 'unreachable'],
  ]);
});

test('on a grid, two that fill their corridors take turns at a junction', () => {
  const grid = new Wayfinder({ width: 12, height: 11 });
  grid.setCells(block(12, 11, (x, z) => ({ x, z, blocked: x !== 1 && (z !== 5 || x < 1) })));
  for (let shift = 0; shift < 1; shift += 0.1) {
    const crowd = grid.crowd();
    const ids = [1.5 + shift, 9].map((z) => crowd.add(at(1.5, z), { radius: 0.5 }));
    crowd.setTarget(ids, at(10.5, 5.5));
    run(crowd, 30);
    assertStates(crowd, ids, 'arrived');
  }
});

test('an obstacle moves a small agent along its own floor, and not to the one below', () => {
  const mesh = toMesh([0, 0.9].map((y) => rectangle(0, 0, 5, 5, { y })));
  const crowd = mesh.crowd();
  crowd.add(at(2, 2, 0.9), { radius: 0.1, height: 0.5 });
  const shape = { type: 'cylinder', center: at(2, 2, 0.9), radius: 1, halfHeight: 0.2 };
  mesh.commit((edit) => edit.addObstacle({ shape }));
  crowd.update(0);
  assert.equal(crowd.positions[1], 0.9);
  assertAt(crowd, 0, at(2, 2), 1.1);
});
