// Floor plans that are the same on a grid and on a navmesh, crowds on them, and measures taken from outside.
// The benchmark uses these too, so they take the classes as arguments.

export const PERSON = { radius: 0.3, maxSpeed: 1.4, maxAcceleration: 8 };

export const at = (x, z, y = 0) => ({ x, y, z });

/** Walls are `[left, near, right, far]`, in whole units. `build` returns what takes a wall away again. */
export function gridWorld(Wayfinder, { width, depth, walls = [] }) {
  const map = new Wayfinder({ width, height: depth });
  const set = ([left, near, right, far], blocked) =>
    map.setCells(
      block(right - left, far - near, (x, z) => ({ x: left + x, z: near + z, blocked })),
    );
  const build = (wall) => {
    set(wall, true);
    return () => set(wall, false);
  };
  walls.forEach(build);
  return { map, build };
}

/** The mesh leaves room for `radius`, as a bake would. */
export function meshWorld(NavMesh, { width, depth, walls = [] }, radius) {
  const [right, far] = [width - radius, depth - radius];
  const map = NavMesh.from({
    vertices: [radius, 0, radius, right, 0, radius, right, 0, far, radius, 0, far],
    polygons: [[0, 1, 2, 3]],
  });
  const build = ([left, near, right, far]) => {
    const center = at((left + right) / 2, (near + far) / 2);
    const halfExtents = at((right - left) / 2, (far - near) / 2, 1);
    let id;
    map.commit((edit) => {
      id = edit.addObstacle({ shape: { type: 'box', center, halfExtents }, padding: radius });
    });
    return () => map.commit((edit) => edit.removeObstacle(id));
  };
  walls.forEach(build);
  return { map, build };
}

export function block(columns, rows, make) {
  return Array.from({ length: columns * rows }, (_, index) =>
    make(Math.floor(index / rows), index % rows),
  );
}

function ring(count, makeTrip) {
  const trips = Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    return makeTrip(15 * Math.cos(angle), 15 * Math.sin(angle));
  });
  return { width: 40, depth: 40, trips };
}

const DOOR = {
  width: 31,
  depth: 20,
  walls: [
    [15, 0, 16, 9],
    [15, 11, 16, 20],
  ],
};
const bothWays = (trips) =>
  trips.flatMap(([from, to]) => [
    [from, to],
    [to, from],
  ]);

/** Each takes a count, and gives a floor plan with `[start, goal]` for each agent. `seconds` is for `count`. */
export const SCENES = {
  circle: {
    title: 'Swap across a circle of radius 15',
    count: 100,
    seconds: 40,
    make: (count) => ring(count, (x, z) => [at(20 + x, 20 + z), at(20 - x, 20 - z)]),
  },
  corridor: {
    title: 'Two groups of 50, head-on in a corridor 6 wide',
    count: 100,
    seconds: 55,
    make: (count) => ({
      width: 40,
      depth: 6,
      trips: bothWays(
        block(Math.round(count / 10), 5, (x, z) => [at(1.5 + x, 1 + z), at(38.5 - x, 1 + z)]),
      ),
    }),
  },
  door: {
    title: 'Through a door 2 wide',
    count: 100,
    seconds: 55,
    make: (count) => ({
      ...DOOR,
      trips: block(Math.round(count / 10), 10, (x, z) => [
        at(12.5 - x, 5.5 + z),
        at(18.5 + x, 5.5 + z),
      ]),
    }),
  },
  doorBothWays: {
    title: '20 from each side of that door',
    count: 40,
    seconds: 70,
    make: (count) => ({
      ...DOOR,
      trips: bothWays(
        block(Math.round(count / 10), 5, (x, z) => [at(10.5 - x, 8 + z), at(20.5 + x, 8 + z)]),
      ),
    }),
  },
  onePoint: {
    title: 'All to one point',
    count: 100,
    seconds: 20,
    make: (count) => ring(count, (x, z) => [at(20 + x, 20 + z), at(20, 20)]),
  },
};

/** Two rooms, and a passage between them that is 1 wide. */
const passage = (length) => ({
  width: 20 + length,
  depth: 11,
  walls: [
    [10, 0, 10 + length, 5],
    [10, 6, 10 + length, 11],
  ],
});

/** Where there is no room to pass, or no one way to go. */
export const HARD_SCENES = {
  singleFile: {
    title: '6 from each end of a passage 1 wide and 8 long',
    count: 12,
    seconds: 70,
    make: (count) => ({
      ...passage(8),
      trips: bothWays(
        block(Math.round(count / 6), 3, (x, z) => [at(6.5 - x, 4.5 + z), at(21.5 + x, 4.5 + z)]),
      ),
    }),
  },
  narrowDoor: {
    title: '15 from each side of a door 1 wide',
    count: 30,
    seconds: 90,
    make: (count) => ({
      ...passage(1),
      trips: bothWays(
        block(Math.round(count / 10), 5, (x, z) => [at(5.5 - x, 3.5 + z), at(15.5 + x, 3.5 + z)]),
      ),
    }),
  },
  crossroads: {
    title: 'Four groups of 25 at a crossroads 6 wide',
    count: 100,
    seconds: 60,
    make: (count) => ({
      width: 30,
      depth: 30,
      walls: block(2, 2, (x, z) => [18 * x, 18 * z, 18 * x + 12, 18 * z + 12]),
      trips: bothWays(
        block(Math.round(count / 20), 5, (along, across) => [
          [at(1.5 + along, 13 + across), at(28.5 - along, 13 + across)],
          [at(13 + across, 1.5 + along), at(13 + across, 28.5 - along)],
        ]).flat(),
      ),
    }),
  },
};

export const positionOf = ({ positions }, id) =>
  at(positions[3 * id], positions[3 * id + 2], positions[3 * id + 1]);

export const distance = (one, other) => Math.hypot(one.x - other.x, one.z - other.z);

/** As a share of the two radii, over all pairs on one floor. */
export function deepestOverlap(positions, radii) {
  let deepest = 0;
  for (let one = 0; one < radii.length; one++) {
    for (let other = 0; other < one; other++) {
      const x = positions[3 * one] - positions[3 * other];
      const z = positions[3 * one + 2] - positions[3 * other + 2];
      const reach = radii[one] + radii[other];
      if (
        x * x + z * z < reach * reach &&
        Math.abs(positions[3 * one + 1] - positions[3 * other + 1]) < 1
      )
        deepest = Math.max(deepest, 1 - Math.hypot(x, z) / reach);
    }
  }
  return deepest;
}

/** How far a disc is inside a wall, or past the border. */
export function intrusion({ width, depth, walls = [] }, { x, z }, radius) {
  const gaps = walls.map(([left, near, right, far]) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(near - z, 0, z - far)),
  );
  return radius - Math.min(x, z, width - x, depth - z, ...gaps);
}

/**
 * Sends each agent on its trip, and runs until nobody has moved for a second, or for `limit` seconds.
 * `arrived` is when the last one had arrived, and `still` is when the last one moved.
 */
export function play(
  map,
  scene,
  { agentOf = () => PERSON, frameTime = () => 1 / 30, limit = 120, onFrame } = {},
) {
  const crowd = map.crowd();
  const agents = scene.trips.map((_, index) => agentOf(index));
  const radii = agents.map(({ radius }) => radius);
  for (const [index, [start, goal]] of scene.trips.entries())
    crowd.setTarget(crowd.add(start, agents[index]), goal);
  const result = { crowd, events: [], arrived: Infinity, still: 0, overlap: 0, intrusion: 0 };
  let [time, waiting, before] = [0, agents.length, crowd.positions.slice()];
  while (time < limit && (waiting > 0 || time < result.still + 1)) {
    const seconds = frameTime();
    time += seconds;
    for (const event of crowd.update(seconds)) {
      result.events.push(event);
      if (event.type === 'arrived' && --waiting === 0) result.arrived = time;
    }
    const { positions } = crowd;
    if (positions.some((value, index) => value !== before[index])) result.still = time;
    before = positions.slice();
    result.overlap = Math.max(result.overlap, deepestOverlap(positions, radii));
    for (const [id, radius] of radii.entries())
      result.intrusion = Math.max(
        result.intrusion,
        intrusion(scene, positionOf(crowd, id), radius),
      );
    onFrame?.(crowd, time);
  }
  const misses = scene.trips.map(([, goal], id) => distance(positionOf(crowd, id), goal));
  return { ...result, miss: Math.max(...misses) };
}
