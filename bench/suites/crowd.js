// Crowds: how well they get through, and how fast they step, beside Detour's.

import assert from 'node:assert/strict';
import { Wayfinder } from '@cranberry-forge/wayfinder';
import { NavMesh } from '@cranberry-forge/wayfinder/navmesh';
import { Crowd, init } from 'recast-navigation';
import {
  at,
  gridWorld,
  HARD_SCENES,
  meshWorld,
  PERSON,
  play,
  SCENES,
} from '../../tests/support/crowd/scenes.js';
import { seeded } from '../../tests/support/random.js';
import { fromDetour, levelsIn, recastBake } from '../lib/baked-levels.js';
import { median, timeOnce } from '../lib/measure.js';
import { measureApart } from '../lib/memory.js';
import { bounded, duration, percent, ratio, row, table } from '../lib/report.js';

const SECONDS = 1 / 30;

/** Steps before the timing, in which routes are planned and crowds form, and steps that are timed. */
const [WARM_UP, TIMED] = [300, 300];

function reportScenes() {
  table('Seconds until all are there', [
    'Scene',
    'Grid',
    'Navmesh',
    'All still',
    'Deepest overlap',
  ]);
  for (const [name, { title, count, seconds, make }] of Object.entries({
    ...SCENES,
    ...HARD_SCENES,
  })) {
    const scene = make(count);
    const worlds = [gridWorld(Wayfinder, scene), meshWorld(NavMesh, scene, PERSON.radius)];
    const results = worlds.map(({ map }) => play(map, scene));
    const worst = (key) => Math.max(...results.map((result) => result[key]));
    const times = results.map(({ arrived }) =>
      bounded(arrived, name in SCENES ? seconds : undefined),
    );
    row(title, ...times, bounded(worst('still')), percent(worst('overlap'), 0.15));
  }
}

/** Between random points of the largest island, or near enough. */
function tripsOn(mesh, count) {
  const trips = [];
  for (let seed = 0; trips.length < count; seed += 2) {
    const [start, goal] = [seed, seed + 1].map((seed) => mesh.randomPoint({ seed }).point);
    const { status, length } = mesh.findPath(start, goal);
    if (status === 'found' && length > PERSON.maxSpeed * SECONDS * (WARM_UP + TIMED))
      trips.push({ start, goal });
  }
  return trips;
}

function ourCrowd(map, trips) {
  const crowd = map.crowd();
  for (const { start, goal } of trips) crowd.setTarget(crowd.add(start, PERSON), goal);
  return () => {
    crowd.update(SECONDS);
    return crowd.positions;
  };
}

/** At the settings with which it does best in the scenes above. */
function detourCrowd(detourMesh, trips) {
  const crowd = new Crowd(detourMesh, { maxAgents: trips.length, maxAgentRadius: PERSON.radius });
  const settings = { ...PERSON, height: 1.8, updateFlags: 27, collisionQueryRange: 0.9 };
  const agents = trips.map(({ start }) => crowd.addAgent(start, settings));
  for (const [index, agent] of agents.entries()) agent.requestMoveTarget(trips[index].goal);
  const positions = new Float64Array(3 * agents.length);
  return () => {
    crowd.update(SECONDS);
    for (const [index, agent] of agents.entries()) {
      const { x, y, z } = agent.position();
      positions[3 * index] = x;
      positions[3 * index + 1] = y;
      positions[3 * index + 2] = z;
    }
    return positions;
  };
}

/** Steps crowds in turns. Gives each one's median step, and the median speed of its agents while timed. */
function raceCrowds(steps) {
  const first = steps.map((step) => {
    for (let count = 1; count < WARM_UP; count++) step();
    return step().slice();
  });
  const times = steps.map(() => []);
  for (let round = 0; round < TIMED / 30; round++)
    for (const [index, step] of steps.entries())
      for (let count = 0; count < 30; count++) times[index].push(timeOnce(step).microseconds);
  return steps.map((step, index) => {
    const [from, to] = [first[index], step()];
    const ways = Array.from({ length: from.length / 3 }, (_, id) =>
      Math.hypot(to[3 * id] - from[3 * id], to[3 * id + 2] - from[3 * id + 2]),
    );
    return { step: median(times[index]), speed: median(ways) / (TIMED * SECONDS) };
  });
}

function reportRace(name, mesh, detourMesh) {
  table(`One step on \`${name}\`, with positions read`, [
    'Agents',
    'Detour',
    'Wayfinder',
    'Faster by',
    'Their speed',
    'Ours',
  ]);
  for (const count of [1000, 5000]) {
    const trips = tripsOn(mesh, count);
    const [theirs, ours] = raceCrowds([detourCrowd(detourMesh, trips), ourCrowd(mesh, trips)]);
    assert.ok(ours.speed > PERSON.maxSpeed / 2);
    row(
      count.toLocaleString('en'),
      duration(theirs.step),
      duration(ours.step),
      ratio(theirs.step / ours.step, { least: 3 }),
      bounded(theirs.speed),
      bounded(ours.speed),
    );
  }
}

/** A grid with a tenth of its cells blocked, and 8 cells for each agent, whose trips are up to 60 each way. */
function town(count) {
  const [random, side] = [seeded(count), Math.ceil(Math.sqrt(8 * count))];
  const map = new Wayfinder({ width: side, height: side });
  const blocked = Array.from({ length: side * side }, () => random.chance(0.1));
  map.setTerrain({ blocked });
  const near = (centre) =>
    random.between(Math.max(0, centre - 60), Math.min(side - 1, centre + 60));
  const trips = [];
  for (let index = 0; trips.length < count; index += 7) {
    const [x, z] = [index % side, Math.floor(index / side)];
    const goal = map.nearestOpen({ x: near(x), z: near(z) });
    if (!blocked[index])
      trips.push({ start: at(x + 0.5, z + 0.5), goal: at(goal.x + 0.5, goal.z + 0.5) });
  }
  return { map, trips };
}

/** For `measureApart`. Their routes count too. */
export function fillTown(count) {
  const { map, trips } = town(count);
  map.prepare({ mode: 'auto' });
  return () => {
    const step = ourCrowd(map, trips);
    for (let done = 0; done < 3; done++) step();
  };
}

async function reportScale() {
  table('On a grid that grows with the crowd', [
    'Agents',
    'One step',
    'For each agent',
    'Beside 5,000',
    'At rest, but for 20',
    'Bytes for each',
  ]);
  let usual;
  for (const count of [5000, 50_000]) {
    const { map, trips } = town(count);
    const [{ step }] = raceCrowds([ourCrowd(map, trips)]);
    usual ??= step / count;
    const resting = map.crowd();
    for (const { start } of trips) resting.add(start, PERSON);
    for (let id = 0; id < count; id += count / 20) resting.setTarget(id, trips[id].goal);
    const rest = median(
      Array.from({ length: 60 }, () => timeOnce(() => resting.update(SECONDS)).microseconds),
    );
    const { bytes } = await measureApart(import.meta.url, 'fillTown', count);
    row(
      count.toLocaleString('en'),
      duration(step),
      duration(step / count),
      ratio(step / count / usual, { most: 1.5 }),
      duration(rest),
      bounded(bytes / count, 2000),
    );
  }
}

/** Each update counts by its quickest of three runs, which do the same work. */
function reportOrders(name, mesh) {
  table('5,000 agents ordered at once', [
    'Map',
    'Order',
    'Median update',
    'Longest',
    'Beside the median',
    'Updates until all walk',
  ]);
  for (const [title, { map, trips }] of [
    [`\`${name}\``, { map: mesh, trips: tripsOn(mesh, 5000) }],
    ['Grid', town(5000)],
  ]) {
    for (const isGroup of [false, true]) {
      let waited = 0;
      const runs = Array.from({ length: 3 }, () => {
        const crowd = map.crowd();
        const ids = trips.map(({ start }) => crowd.add(start, PERSON));
        if (isGroup) crowd.setTarget(ids, trips[0].goal);
        else for (const id of ids) crowd.setTarget(id, trips[id].goal);
        let waiting = ids;
        return Array.from({ length: 300 }, (_, frame) => {
          const { microseconds } = timeOnce(() => crowd.update(SECONDS));
          if (waiting.length > 0) waited = frame + 1;
          waiting = waiting.filter((id) => crowd.agent(id).state === 'planning');
          return microseconds;
        });
      });
      const times = runs[0].map((_, frame) => Math.min(...runs.map((run) => run[frame])));
      const [usual, longest] = [median(times), Math.max(...times)];
      row(
        title,
        isGroup ? 'One point for all' : 'A point for each',
        duration(usual),
        duration(longest),
        ratio(longest / usual, { most: 3 }),
        String(waited),
      );
    }
  }
}

/**
 * @param {import('../lib/levels.js').Level[]} _levels
 * @param {{ levelFolder?: string }} options
 */
export default async function crowd(_levels, { levelFolder }) {
  await init();
  const levels = levelsIn(levelFolder);
  const level = levels.find(({ name }) => name === 'undulating') ?? levels.at(-1);
  const detourMesh = recastBake(level);
  const mesh = fromDetour(detourMesh);
  reportScenes();
  reportRace(level.name, mesh, detourMesh);
  reportOrders(level.name, mesh);
  await reportScale();
}
