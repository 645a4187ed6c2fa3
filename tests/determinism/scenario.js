// One seeded story over every entry point and mode. tests/native/scenario.rs tells the same one, and
// both must end with the hash in tests/fixtures/scenario.hash. It imports nothing, so that it runs
// unchanged in a browser.

const ROUNDS = 12;
const POLICIES = ['never', 'no-cut', 'always'];
const GRID_MODES = ['standard', 'fast', 'prepared', 'hierarchical', 'auto'];
const TWO_MODES = ['standard', 'hierarchical'];
const MOVEMENTS = ['never', 'always', 'no-corner-cutting'];
const LAYOUTS = ['odd-r', 'even-r', 'odd-q', 'even-q'];
const HEURISTICS = ['manhattan', 'chebyshev', 'octile', 'euclidean'];

/** Draws the story's numbers, and hashes its outcomes to the bit. */
class Story {
  #seed = 1;
  #hash = 0x811c9dc5;
  #view = new DataView(new ArrayBuffer(8));

  constructor(reloads) {
    this.reloads = reloads;
  }

  below(count) {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return (this.#seed >>> 8) % count;
  }

  /** A number that no float holds exactly, so that rounding shows. */
  tenths(count) {
    return this.below(10 * count) / 10;
  }

  note(numbers) {
    for (const number of numbers) {
      this.#view.setFloat64(0, number, true);
      for (let index = 0; index < 8; index++) {
        this.#hash = Math.imul(this.#hash ^ this.#view.getUint8(index), 0x01000193) >>> 0;
      }
    }
  }

  notePoints(points) {
    this.note(points.flatMap(({ x, y, z }) => [x, y, z]));
  }

  noteRoute({ cost, visited, revision, points }) {
    this.note([cost ?? -1, visited, revision]);
    this.notePoints(points);
  }

  terrain(size, heaviest) {
    const blocked = Array.from({ length: size }, () => this.below(6) === 0);
    return { blocked, costs: blocked.map(() => 1 + this.below(heaviest) / 3) };
  }

  /** A world that goes through a save in every round must stay in lockstep with one that does not. */
  carry(world) {
    return this.reloads ? world.constructor.fromBytes(world.toBytes()) : world;
  }

  get hash() {
    return this.#hash.toString(16).padStart(8, '0');
  }
}

function finishSlowly(search) {
  while (!search.step(37));
  return search.finish();
}

function tellGrid(story, { Wayfinder }, diagonal, heaviest) {
  let grid = new Wayfinder({ width: 150, height: 100, cellSize: 1.35, diagonal });
  grid.setTerrain(story.terrain(grid.size, heaviest));
  const cell = () => ({ x: story.below(150), z: story.below(100) });
  for (let round = 0; round < ROUNDS; round++) {
    grid.setCell(cell(), { blocked: round % 2 === 0, area: round % 3 });
    grid = story.carry(grid);
    const [start, goal, other] = [cell(), cell(), cell()];
    const agent = round % 3 === 0 ? { filter: { costs: { 0: 1.7 }, exclude: [2] } } : {};
    for (const mode of GRID_MODES) {
      const options = { ...agent, mode, partial: true, smooth: round % 2 === 1 };
      story.noteRoute(grid.findPath(start, goal, options));
      story.noteRoute(grid.findPathToAny(start, [goal, other], options));
      story.noteRoute(finishSlowly(grid.beginPath(goal, other, options)));
      const near = { within: 3.5, goalSize: { width: 2, height: 3 }, lineOfSight: true };
      story.noteRoute(
        grid.findPath(start, goal, { ...options, ...near, avoid: [other], radius: 0.4 }),
      );
    }
    story.note(grid.flowField([goal], agent).costs);
    story.note(
      grid.flowField([goal, other], { ...agent, goalCosts: [-7.3, 0.1], maxCost: 90 }).costs,
    );
    story.note([grid.checkRoute(grid.findPath(start, goal), { agentSize: 2 })]);
    story.note(grid.cellsWithin(start, 9, agent).flatMap(({ x, z, cost }) => [x, z, cost]));
    const { point } = grid.raycast(start, goal, agent);
    story.note([point?.x ?? -1, point?.z ?? -1, grid.islandAt(other) ?? -1]);
  }
  story.note(grid.toBytes());
}

function tellRules(story, { Wayfinder }, diagonal) {
  let grid = new Wayfinder({
    width: 150,
    height: 100,
    cellSize: 1.35,
    diagonal,
    diagonalCost: 1.3,
  });
  const terrain = story.terrain(grid.size, 9);
  grid.setTerrain({
    ...terrain,
    closedSides: terrain.blocked.map(() => story.below(16) & story.below(16) & story.below(16)),
  });
  const cell = () => ({ x: story.below(150), z: story.below(100) });
  for (let round = 0; round < ROUNDS / 2; round++) {
    const [start, goal, other] = [cell(), cell(), cell()];
    story.note([
      grid.addLink({ from: cell(), to: cell(), cost: story.tenths(9), twoWay: round % 2 === 0 }),
    ]);
    grid = story.carry(grid);
    for (const mode of GRID_MODES)
      story.noteRoute(
        grid.findPath(start, goal, { mode, partial: true, smooth: true, stopAt: [other] }),
      );
    story.noteRoute(grid.findPath(start, goal, { turnCost: 0.7, facing: { x: 1, z: 0 } }));
    story.note(grid.flowField([goal]).costs);
    story.note(grid.visibleCells(other, 20).flatMap(({ x, z }) => [x, z]));
  }
  story.note(grid.toBytes());
}

/** Agents of three sizes, who get orders alone and in groups while `edit` changes the map under them. */
function tellCrowd(story, map, place, edit) {
  let crowd = map.crowd();
  for (let id = 0; id < 90; id++)
    crowd.add(place(map), {
      radius: 0.2 + (id % 3) / 7,
      maxSpeed: 2 + story.tenths(3),
      pushable: id % 9 > 0,
    });
  for (let round = 0; round < ROUNDS / 2; round++) {
    crowd.setTarget(
      Array.from({ length: 30 }, () => story.below(90)),
      place(map),
    );
    for (let count = 0; count < 20; count++) crowd.setTarget(story.below(90), place(map));
    edit(map, round);
    if (story.reloads) {
      const bytes = crowd.toBytes();
      map = story.carry(map);
      crowd = map.crowd({ bytes });
    }
    for (let frame = 0; frame < 40; frame++)
      story.note(crowd.update(0.01 + story.tenths(1) / 9).map(({ id }) => id));
    story.note(crowd.positions);
  }
  story.note(crowd.toBytes());
}

function tellCrowds(story, { Wayfinder, NavMesh }) {
  const grid = new Wayfinder({ width: 30, height: 20, cellSize: 1.1 });
  grid.setTerrain(story.terrain(grid.size, 3));
  const cell = () => ({ x: story.below(30), z: story.below(20) });
  const inCell = (map) => map.cellToWorld(map.nearestOpen(cell()));
  tellCrowd(story, grid, inCell, (map) => {
    map.setCell(cell(), { blocked: true });
    map.addLink({ from: cell(), to: cell(), cost: 1 });
  });

  const mesh = new NavMesh({ tileSize: 10 });
  for (const [x, z] of [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 1],
  ])
    mesh.commit((edit) => edit.setTile(x, z, makeTile(story, x, z)));
  const onMesh = (map) => map.randomPoint({ seed: story.below(1000) }).point;
  tellCrowd(story, mesh, onMesh, (map, round) => editObstacles(story, map, round));
}

function tellGraph(story, { GridGraph }) {
  const { blocked, costs } = story.terrain(40 * 40, 9);
  const point = () => ({ x: story.tenths(280), y: story.tenths(200) });
  for (const diagonalMovement of MOVEMENTS) {
    for (const heuristic of HEURISTICS) {
      const graph = new GridGraph({
        ...{ cols: 40, rows: 40, tileWidth: 7, tileHeight: 5, diagonalMovement, heuristic },
        isWalkable: (col, row) => !blocked[row * 40 + col],
        cost: (col, row) => costs[row * 40 + col],
      });
      const path = graph.findPath(point(), point());
      story.note([path?.cost ?? -1, ...(path?.waypoints ?? []).flatMap(({ x, y }) => [x, y])]);
    }
  }
}

function tellTilemap(story, { parseTiled, getCollisionShapes, terrainFromTilemap }) {
  const kinds = ['', '<ellipse/>', '<polygon points="0,0 31,7 12,29"/>'];
  const objects = Array.from({ length: ROUNDS }, (_, index) => {
    const box = `x="${story.tenths(300)}" y="${story.tenths(300)}" width="41" height="23"`;
    return `<object id="${index + 1}" ${box} rotation="${story.tenths(360)}">${kinds[index % 3]}</object>`;
  });
  const size = 'width="80" height="80" tilewidth="4" tileheight="4"';
  const map = parseTiled(
    `<map orientation="orthogonal" ${size}><objectgroup name="walls">${objects.join('')}</objectgroup></map>`,
  );
  const shapes = getCollisionShapes(map, 'walls');
  story.note(shapes.flatMap(({ vertices = [] }) => vertices.flatMap(({ x, y }) => [x, y])));
  for (const touching of ['blocked', 'open'])
    story.note(terrainFromTilemap(map, { shapes, touching }).blocked);
}

function tellPlanet(story, { Planet }, diagonal) {
  let planet = new Planet({ faceSize: 70, radius: 6.3, diagonal });
  planet.setTerrain(story.terrain(planet.size, 9));
  const cell = () => ({ face: story.below(6), x: story.below(70), z: story.below(70) });
  for (let round = 0; round < ROUNDS; round++) {
    planet.setCell(cell(), { blocked: round % 2 === 0 });
    planet = story.carry(planet);
    const [start, goal] = [cell(), cell()];
    for (const mode of TWO_MODES)
      story.noteRoute(planet.findPath(start, goal, { mode, altitude: 0.1 }));
    story.note([planet.islandAt(goal) ?? -1]);
  }
  story.note(planet.islandGraph().links.flatMap(({ a, b, crossings }) => [a, b, crossings.length]));
  story.note(planet.toBytes());
}

/** The queries that hex boards, graphs and planets share. */
function tellQueries(story, map, place) {
  const [start, goal, other, avoided] = [place(), place(), place(), place()];
  const agent = { filter: { costs: { 1: 1.7 }, exclude: [2] }, avoid: [avoided], stopAt: [other] };
  const options = { ...agent, partial: true };
  story.noteRoute(map.findPath(start, goal));
  story.noteRoute(map.findPathToAny(start, [goal, other], options));
  const search = map.beginPath(goal, start, options);
  while (!search.step(37));
  story.noteRoute(search.finish());
  story.note([map.islandAt(goal) ?? -1, Number(map.isReachable(start, goal, agent))]);
  const range = (map.cellsWithin ?? map.nodesWithin).call(map, start, 9, agent);
  story.note(range.map(({ cost }) => cost));
  story.note(map.flowField([goal]).costs);
  story.note(map.flowField([goal, other], { ...agent, goalCosts: [-7.3, 0.1], maxCost: 30 }).costs);
}

/** Gives a map of cells areas, and runs the queries between edits. */
function tellCells(story, first, cell) {
  let map = first;
  const terrain = story.terrain(map.size, 9);
  map.setTerrain({ ...terrain, areas: terrain.blocked.map(() => story.below(9)) });
  for (let round = 0; round < ROUNDS / 4; round++) {
    map.setCell(cell(), { blocked: round % 2 === 0 });
    map = story.carry(map);
    tellQueries(story, map, cell);
    const nearest = map.nearestOpen(cell(), { reachableFrom: cell() });
    story.note(nearest === null ? [] : [nearest.x, nearest.z]);
  }
  story.note(map.toBytes());
  return map;
}

function tellHexes(story, { HexGrid }, layout) {
  const empty = new HexGrid({ width: 70, height: 40, layout, cellSize: 1.35 });
  const side = () => story.below(64) & story.below(64) & story.below(64);
  empty.setTerrain({ closedSides: Array.from({ length: empty.size }, side) });
  const cell = () => ({ x: story.below(70), z: story.below(40) });
  const board = tellCells(story, empty, cell);
  story.note(board.visibleCells(cell(), 20).flatMap(({ x, z }) => [x, z]));
  story.noteRoute(board.findPath(cell(), cell(), { within: 4, lineOfSight: true }));
  const { x, z } = board.worldToCell({ x: 2 + story.tenths(40), z: 2 + story.tenths(40) });
  story.note([x, z]);
}

function tellWaypoints(story, { Graph }) {
  const point = () => ({ x: story.tenths(30), y: story.tenths(3), z: story.tenths(30) });
  const node = () => story.below(400);
  const edge = () => ({
    from: node(),
    to: node(),
    twoWay: story.below(2) === 0,
    kind: story.below(9),
  });
  const positions = Array.from({ length: 400 }, point).flatMap(Object.values);
  let graph = Graph.from({ positions, edges: Array.from({ length: 1200 }, edge) });
  for (let round = 0; round < ROUNDS; round++) {
    graph.commit((edit) => {
      edit.addEdge({ ...edge(), to: edit.addNode(point()) });
      edit.addEdge({ ...edge(), cost: story.tenths(1) });
      edit.removeEdge(round);
      edit.setEdge(100 + round, { blocked: true });
    });
    graph = story.carry(graph);
    tellQueries(story, graph, node);
    story.note([graph.nearest(point()), ...graph.findPath(node(), node()).edges]);
  }
  story.note(graph.toBytes());
}

function tellMaps(story, entries) {
  for (const layout of LAYOUTS) tellHexes(story, entries, layout);
  const cell = () => ({ face: story.below(6), x: story.below(20), z: story.below(20) });
  tellCells(story, new entries.Planet({ faceSize: 20, radius: 6.3 }), cell);
  tellWaypoints(story, entries);
}

/** Ten by ten uneven squares of two triangles each, less a few. Only their inner corners stray. */
function makeTile(story, tileX, tileZ) {
  const [vertices, indices, areas] = [[], [], []];
  const stray = (index) => (index % 10 === 0 ? 0 : story.tenths(1) / 3);
  for (let z = 0; z <= 10; z++) {
    for (let x = 0; x <= 10; x++)
      vertices.push(10 * tileX + x + stray(x), story.tenths(1) / 3, 10 * tileZ + z + stray(z));
  }
  for (let square = 0; square < 100; square++) {
    const first = square + Math.floor(square / 10);
    if (story.below(7) === 0) continue;
    indices.push(first, first + 1, first + 12, first, first + 12, first + 11);
    areas.push(story.below(2), 0);
  }
  return { vertices, indices, areas };
}

function walk(story, { steer }, corridor) {
  for (let frame = 0; frame < 20; frame++) {
    const { velocity, state } = steer(corridor.corners());
    const { x, y, z } = corridor.position;
    const next = { x: x + velocity.x * 0.1, y, z: z + velocity.z * 0.1 };
    story.notePoints([state === 'at-link' ? corridor.crossLink() : corridor.move(next)]);
  }
}

/** Draped and partial paths among dear and cheap ground, and an agent that keeps to their bends. */
function tellAreaCosts(story, mesh, start, goal) {
  const filter = { costs: { 0: 0.3, 1: 7.1 } };
  const beyond = { ...goal, x: 41.3 };
  for (const mode of TWO_MODES) {
    const options = { mode, filter, partial: true, drape: true };
    story.noteRoute(mesh.findPath(start, beyond, options));
    const path = mesh.findPath(start, goal, options);
    story.noteRoute(path);
    story.note(path.polygons);
    const corridor = mesh.corridor(path, options);
    for (let frame = 0; frame < 20; frame++) {
      const { state, position, velocity } = corridor.advance(0.3);
      story.notePoints([position, velocity]);
      if (state === 'at-link') corridor.crossLink();
    }
  }
}

/** Adds two obstacles and moves one. In every second round it removes one too. */
function editObstacles(story, mesh, round) {
  const point = () => ({ x: story.tenths(30), y: 0, z: story.tenths(30) });
  const center = point();
  const box = {
    type: 'box',
    center,
    halfExtents: { x: 1.3, y: 0.2, z: 0.4 },
    yaw: story.tenths(9),
  };
  const cylinder = { type: 'cylinder', center: point(), radius: 0.7, halfHeight: 1 };
  const { x, z } = point();
  const points = [
    { x, z },
    { x: x + 2.1, z: z + 0.9 },
    { x, z: z + 1.7 },
    { x: x + 0.8, z: z + 0.9 },
  ];
  const [first, second] = mesh.obstacles();
  mesh.commit((edit) => {
    edit.addObstacle({ shape: box, padding: 0.3 });
    edit.addObstacle({ shape: cylinder, area: 1 });
    if (second === undefined) return;
    edit.moveObstacle(second.id, { type: 'prism', points, minY: 0.1, maxY: 1 });
    if (round % 2 === 0) edit.removeObstacle(first.id);
  });
}

function tellNavMesh(story, entry) {
  let mesh = new entry.NavMesh({ tileSize: 10 });
  const setTile = (tile) => {
    const [x, z] = [tile % 3, Math.floor(tile / 3)];
    mesh.commit((edit) => edit.setTile(x, z, makeTile(story, x, z)));
  };
  for (let tile = 0; tile < 9; tile++) setTile(tile);
  const point = () => mesh.randomPoint({ seed: story.below(1000) }).point;
  for (let round = 0; round < ROUNDS; round++) {
    setTile(story.below(9));
    const link = { from: point(), to: point(), cost: story.tenths(30) };
    if (round >= ROUNDS / 2) mesh.commit((edit) => edit.addLink(link));
    if (round >= ROUNDS / 3) editObstacles(story, mesh, round);
    mesh = story.carry(mesh);
    const [start, goal] = [point(), point()];
    for (const mode of TWO_MODES) {
      const options = { mode, filter: { costs: { 1: 2.3 } } };
      story.noteRoute(mesh.findPath(start, goal, options));
      story.noteRoute(finishSlowly(mesh.beginPath(goal, start, options)));
    }
    tellAreaCosts(story, mesh, start, goal);
    const shortest = mesh.findShortestPath(start, goal);
    story.noteRoute(shortest);
    story.note(shortest.polygons);
    story.notePoints([mesh.raycast(start, goal).point, mesh.moveAlongSurface(start, goal).point]);
    story.note(mesh.walls(start, 3).map(({ distance }) => distance));
    if (shortest.points.length > 0) walk(story, entry, mesh.corridor(shortest));
  }
  story.note(mesh.toBytes());
  for (const numbers of Object.values(mesh.toGeometry())) story.note(numbers);
}

/** Rings that cross themselves, turned ellipses and areas, for a point and for a wide agent. */
function tellOutlines(story, { bakeOutlines }) {
  const corner = () => ({ x: story.tenths(60), y: story.tenths(60) });
  const ring = (length) => Array.from({ length }, corner);
  const size = { width: 9.1, height: 4.3 };
  const ellipse = () => ({ type: 'ellipse', ...corner(), ...size, rotation: story.tenths(6) });
  for (const agentRadius of [0, 0.7]) {
    const walkable = [ring(9), ring(9), ellipse()];
    const obstacles = [ring(2), ellipse(), ellipse(), { shape: ring(5), area: 1 }];
    story.note(story.carry(bakeOutlines({ walkable, obstacles }, { agentRadius })).toBytes());
  }
}

/** Uneven ground with tetrahedra on it and over it, baked whole and then as pieces that change. */
function tellLevels(story, { bake, Baker }) {
  const rock = () => {
    const [x, y, z] = [story.tenths(18), story.tenths(3), story.tenths(18)];
    const corners = [0, 0, 0, 0, 0.3, 4.1, 3.7, 0.1, 0, 1.1, -2.9, 1.3];
    const vertices = corners.map((offset, index) => [x, y, z][index % 3] + offset);
    return { vertices, indices: [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0] };
  };
  const ground = makeTile(story, 0, 0);
  ground.vertices = ground.vertices.map((value) => 2.1 * value);
  // Its triangles face down, which only a baker minds.
  ground.indices.reverse();
  const shape = { type: 'cylinder', center: { x: 9, y: 0, z: 9 }, radius: 1.7, halfHeight: 1 };
  const options = { agentRadius: 0.3, tileSize: 7.3, volumes: [{ shape, area: null }] };
  story.note(story.carry(bake(ground, options)).toBytes());
  const baker = new Baker(options);
  baker.add(ground);
  for (let round = 1; round <= 4; round++) {
    baker.add(rock());
    baker.add(rock());
    baker.replace(round, rock());
    baker.update();
  }
  story.note(story.carry(baker.mesh).toBytes());
}

/** `entries` holds the exports of all entry points. */
export function tellScenario(entries, { reloads }) {
  const story = new Story(reloads);
  for (const diagonal of POLICIES) {
    for (const heaviest of [1, 9]) tellGrid(story, entries, diagonal, heaviest);
    tellRules(story, entries, diagonal);
    tellPlanet(story, entries, diagonal);
  }
  tellGraph(story, entries);
  tellTilemap(story, entries);
  tellNavMesh(story, entries);
  tellOutlines(story, entries);
  tellLevels(story, entries);
  tellCrowds(story, entries);
  tellMaps(story, entries);
  return story.hash;
}
