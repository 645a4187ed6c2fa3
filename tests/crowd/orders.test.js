// What each call and each option does to an agent.

import assert from 'node:assert/strict';
import {
  at,
  block,
  deepestOverlap,
  distance,
  intrusion,
  PERSON,
  positionOf,
} from '../support/crowd/scenes.js';
import {
  assertAt,
  assertStates,
  assertStill,
  EAST,
  ROOMS,
  radiiOf,
  run,
  testOnBoth,
  WEST,
} from '../support/crowd/worlds.js';
import { assertRefused } from '../support/package/consumer.js';

const FIELD = { width: 30, depth: 30 };

testOnBoth('one agent takes about the shortest way, within its speed and acceleration', (world) => {
  const crowd = world(ROOMS).map.crowd();
  const id = crowd.add(WEST, PERSON);
  assert.deepEqual(crowd.agent(id), {
    position: WEST,
    velocity: at(0, 0),
    state: 'idle',
    target: null,
    corners: [],
    link: null,
  });
  crowd.setTarget(id, EAST);
  assertStates(crowd, [id], 'planning');
  crowd.update(0);
  assertStates(crowd, [id], 'moving');
  assert.deepEqual(crowd.agent(id).corners.at(-1), EAST);

  let [walked, before] = [0, crowd.agent(id)];
  const onFrame = () => {
    const now = crowd.agent(id);
    walked += distance(before.position, now.position);
    assert.ok(distance(before.position, now.position) <= PERSON.maxSpeed / 30 + 1e-9);
    assert.ok(distance(before.velocity, now.velocity) <= PERSON.maxAcceleration / 30 + 1e-9);
    assert.deepEqual([...crowd.velocities], Object.values(now.velocity));
    before = now;
  };
  assert.deepEqual(run(crowd, 15, { onFrame }), [{ id, type: 'arrived' }]);
  assertAt(crowd, id, EAST);
  // By way of the door's two corners.
  assert.ok(walked < 1.06 * (2 * Math.hypot(6.5, 5.5) + 1), `it walked ${walked}`);
  assertStill(crowd);
});

testOnBoth('ids are the lowest that are free, and index the arrays', (world) => {
  const crowd = world(FIELD).map.crowd();
  const add = (x) => crowd.add(at(x, 5));
  assert.deepEqual([2, 4, 6, 8].map(add), [0, 1, 2, 3]);
  for (const id of [2, 0]) crowd.remove(id);
  assert.equal(crowd.count, 2);
  assert.deepEqual([10, 12, 14].map(add), [0, 2, 4]);
  assert.deepEqual(
    [...crowd.positions],
    [10, 4, 12, 8, 14].flatMap((x) => [x, 0, 5]),
  );
});

testOnBoth('a long frame is split into steps, and what is past 0.25 s is dropped', (world) => {
  const [long, short] = [[9], Array(8).fill(0.25 / 8)].map((frames) => {
    const crowd = world(FIELD).map.crowd();
    crowd.setTarget(crowd.add(WEST), EAST);
    for (const seconds of frames) crowd.update(seconds);
    return crowd.agent(0);
  });
  assert.deepEqual(long, short);
  assert.ok(long.position.x > WEST.x + 0.5);
});

testOnBoth('a steered agent slides along walls, and stops when it is told to', (world) => {
  const crowd = world(ROOMS).map.crowd();
  const id = crowd.add(at(8, 2), PERSON);
  crowd.setVelocity(id, { x: 100, z: 50 });
  run(crowd, 4);
  const { position, state } = crowd.agent(id);
  assert.equal(state, 'moving');
  assert.ok(Math.abs(position.x - 9.7) < 0.01 && position.z > 3.5);
  crowd.stop(id);
  run(crowd, 1);
  assertStates(crowd, [id], 'idle');
  assertStill(crowd);
});

testOnBoth('teleport keeps the target, and configure keeps what it does not name', (world) => {
  const crowd = world(ROOMS).map.crowd();
  const id = crowd.add(WEST, { ...PERSON, stopWithin: 3 });
  crowd.setTarget(id, EAST);
  run(crowd, 1);
  crowd.teleport(id, at(17.5, 10.5));
  assertAt(crowd, id, at(17.5, 10.5), 0);
  crowd.configure(id, { maxSpeed: 3 });
  assert.deepEqual(run(crowd, 2.5), [{ id, type: 'arrived' }]);
  const range = distance(positionOf(crowd, id), EAST);
  assert.ok(range <= 3 && range > 2.5, `it stopped ${range} away`);
});

testOnBoth('a group settles round its point, behind a door too, and then is still', (world) => {
  const crowd = world(ROOMS).map.crowd({ maxPlans: 1 });
  const ids = block(6, 10, (x, z) => crowd.add(at(1.5 + x, 1.5 + z), PERSON));
  crowd.setTarget(Uint32Array.from(ids), at(16, 5));
  crowd.update(0);
  const served = ids.filter((id) => crowd.agent(id).state === 'moving');
  assert.ok(served.length > 40, `one search served ${served.length}`);
  const events = run(crowd, 45, { radii: radiiOf(ids) });
  assert.equal(events.filter(({ type }) => type === 'arrived').length, ids.length);
  for (const id of ids) assertAt(crowd, id, at(16, 5), 4.5);
  assertStill(crowd);
});

testOnBoth('maxPlans is how many routes an update searches for', (world) => {
  const crowd = world(ROOMS).map.crowd({ maxPlans: 3 });
  const ids = block(1, 10, (_, z) => crowd.add(at(2, 1 + z), PERSON));
  for (const id of ids) crowd.setTarget(id, at(19, 1 + id));
  const waiting = Array.from({ length: 4 }, () => {
    crowd.update(1 / 30);
    return ids.filter((id) => crowd.agent(id).state === 'planning').length;
  });
  assert.deepEqual(waiting, [7, 4, 1, 0]);
});

testOnBoth('a pack catches a target that moves, and lets it stand when it stops', (world) => {
  const crowd = world({ ...ROOMS, width: 40 }).map.crowd();
  const prey = crowd.add(at(7, 3), { ...PERSON, maxSpeed: 1 });
  const pack = block(3, 3, (x, z) => crowd.add(at(1 + x, 1 + z), PERSON));
  crowd.setTarget(prey, at(30, 3));
  const onFrame = (time) => {
    crowd.setTarget(pack, positionOf(crowd, prey));
    if (time > 20) for (const id of pack) assertAt(crowd, id, positionOf(crowd, prey), 4);
  };
  run(crowd, 50, { radii: radiiOf([prey, ...pack]), onFrame });
  assertStates(crowd, [prey, ...pack], 'arrived');
  assertAt(crowd, prey, at(30, 3), 1);
  assertStill(crowd);
});

testOnBoth('those at rest step aside, and go back to their places', (world) => {
  const crowd = world({ width: 20, depth: 2 }).map.crowd();
  const places = block(2, 3, (x, z) => at(9 + 0.7 * x, 0.35 + 0.65 * z));
  const standing = places.map((place) => crowd.add(place, PERSON));
  const id = crowd.add(at(2, 1), PERSON);
  crowd.setTarget(id, at(18, 1));
  assert.deepEqual(run(crowd, 30, { radii: radiiOf([id, ...standing]) }), [
    { id, type: 'arrived' },
  ]);
  for (const id of standing) assertAt(crowd, id, places[id]);
  assertStates(crowd, standing, 'idle');
  assertStill(crowd);
});

testOnBoth('a line that holds its ground is walked round, and never moved', (world) => {
  const crowd = world(FIELD).map.crowd();
  const places = block(1, 9, (_, z) => at(15, 12.4 + 0.65 * z));
  const line = places.map((place) => crowd.add(place, { ...PERSON, pushable: false }));
  const ids = block(3, 3, (x, z) => crowd.add(at(8 + x, 14 + z), PERSON));
  for (const id of ids)
    crowd.setTarget(id, { ...positionOf(crowd, id), x: positionOf(crowd, id).x + 12 });
  run(crowd, 30, { radii: radiiOf([...line, ...ids]) });
  assertStates(crowd, ids, 'arrived');
  for (const id of line) assertAt(crowd, id, places[id], 0);
});

testOnBoth('one that cannot get past is stuck once, and goes on when the way is free', (world) => {
  const crowd = world({ width: 20, depth: 1 }).map.crowd();
  const guard = crowd.add(at(10, 0.5), { ...PERSON, pushable: false });
  const id = crowd.add(at(7, 0.5), PERSON);
  crowd.setTarget(id, at(13, 0.5));
  assert.deepEqual(run(crowd, 30, { radii: radiiOf([guard, id]) }), [{ id, type: 'stuck' }]);
  crowd.remove(guard);
  assert.deepEqual(run(crowd, 8), [{ id, type: 'arrived' }]);
});

testOnBoth('the lower priority backs out of a passage, whichever way it goes', (world) => {
  for (const first of [0, 1]) {
    const walls = [
      [5, 0, 15, 2],
      [5, 3, 15, 5],
    ];
    const crowd = world({ width: 20, depth: 5, walls }).map.crowd();
    const ends = [at(2, 2.5), at(18, 2.5)];
    for (const id of [0, 1])
      crowd.setTarget(
        crowd.add(ends[id], { ...PERSON, priority: id === first ? 60 : 40 }),
        ends[1 - id],
      );
    const arrivals = run(crowd, 35, { radii: radiiOf(ends) }).filter(
      ({ type }) => type === 'arrived',
    );
    assert.deepEqual(
      arrivals.map(({ id }) => id),
      [first, 1 - first],
    );
  }
});

testOnBoth('those that start on one spot separate, in a corner too', (world) => {
  for (const spot of [at(5, 5), at(9.7, 0.3)]) {
    const crowd = world(ROOMS).map.crowd();
    const ids = block(1, 100, () => crowd.add(spot, PERSON));
    run(crowd, 10);
    assert.ok(deepestOverlap(crowd.positions, radiiOf(ids)) < 0.05);
    for (const id of ids) {
      assert.ok(positionOf(crowd, id).x < 10);
      assert.ok(intrusion(ROOMS, positionOf(crowd, id), PERSON.radius) < 1e-6);
    }
    assertStill(crowd);
  }
});

testOnBoth('bad input is refused by name, and the crowd runs on unchanged', (world) => {
  const { map } = world(ROOMS);
  const crowd = map.crowd();
  const [id, dead] = [crowd.add(WEST), crowd.add(EAST)];
  crowd.remove(dead);
  crowd.setTarget(id, EAST);
  run(crowd, 1);
  const before = crowd.toBytes();
  for (const [call, code, message] of [
    [() => crowd.add(at(99, 99)), 'INVALID_INPUT', /no ground/],
    [() => crowd.add(at(Number.NaN, 1)), 'INVALID_INPUT', /position/],
    [() => crowd.add(WEST, { radius: 0 }), 'INVALID_INPUT', /radius/],
    [() => crowd.add(WEST, { speed: 1 }), 'INVALID_INPUT', /speed/],
    [() => crowd.add(WEST, { links: 'jump' }), 'INVALID_INPUT', /links/],
    [() => crowd.configure(id, { maxSpeed: 1, priority: 101 }), 'INVALID_INPUT', /priority/],
    [() => crowd.configure(id, { filter: { exclude: [64] } }), 'INVALID_INPUT', /exclude/],
    [() => crowd.teleport(id, at(99, 99)), 'INVALID_INPUT', /no ground/],
    [() => crowd.setTarget([id, dead], WEST), 'STALE', /no agent 1/],
    [() => crowd.setTarget(id, at(1, Infinity)), 'INVALID_INPUT', /target/],
    [() => crowd.setVelocity(id, at(Number.NaN, 0)), 'INVALID_INPUT', /velocity/],
    [() => crowd.finishLink(id), 'INVALID_INPUT', /not waiting/],
    [() => crowd.update(Number.NaN), 'INVALID_INPUT', /seconds/],
    [() => crowd.update(-1), 'INVALID_INPUT', /seconds/],
    [() => crowd.stop(0.5), 'INVALID_INPUT', /id/],
    ...['remove', 'stop', 'agent', 'finishLink'].map((name) => [
      () => crowd[name](dead),
      'STALE',
      /no agent/,
    ]),
    [() => map.crowd({ maxPlans: 0 }), 'INVALID_INPUT', /maxPlans/],
  ])
    assertRefused(call, code, message);
  assert.deepEqual(crowd.toBytes(), before);
  map.dispose();
  assertRefused(() => crowd.update(0.1), 'DISPOSED');
});

testOnBoth('an agent that has arrived sets out again when it is no longer there', (world) => {
  const { map, build } = world(ROOMS);
  const crowd = map.crowd();
  const id = crowd.add(WEST, { ...PERSON, stopWithin: 5 });
  const arrivals = (target) =>
    run(crowd, 15, { onFrame: () => crowd.setTarget(id, target) }).length;
  assert.deepEqual([at(9.5, 2.5), at(9, 2.5)].map(arrivals), [1, 0]);
  crowd.configure(id, { stopWithin: 0.3 });
  assert.equal(arrivals(at(9, 2.5)), 1);
  assertAt(crowd, id, at(9, 2.5));

  // A wall comes and goes where it stands.
  const remove = build([6, 0, 10, 6]);
  crowd.update(0);
  remove();
  assert.equal(arrivals(at(9, 2.5)), 1);
  assertAt(crowd, id, at(9, 2.5));

  // The target slips behind a wall, though still in range as the crow flies.
  crowd.configure(id, { stopWithin: 3 });
  for (const x of [9.7, 10.5, 11.5]) crowd.setTarget(id, at(x, 2.5));
  assert.equal(arrivals(at(11.5, 2.5)), 1);
  assert.ok(positionOf(crowd, id).x > 11);
});

testOnBoth('an agent that is tiny for its speed is no slower', (world) => {
  for (const radius of [1e-4, 3e-3]) {
    const crowd = world(ROOMS, radius).map.crowd();
    crowd.setTarget(crowd.add(WEST, { radius }), EAST);
    assert.deepEqual(run(crowd, 7), [{ id: 0, type: 'arrived' }]);
  }
});
