import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PlaneGeometry, RingGeometry, Vector3 } from 'three';
import { Wayfinder } from '../support/grid/library.js';
import { assertAt, assertNear, assertSound } from '../support/navmesh/checks.js';
import { at, between, signedArea } from '../support/navmesh/geometry.js';
import {
  drawnMesh,
  drawnSurface,
  eachWorld,
  inCase,
  NavMesh,
  pointOn,
  rectangle,
  SEARCHES,
  toMesh,
  toPoints,
} from '../support/navmesh/meshes.js';

function assertRoute(mesh, points) {
  for (const [name, search] of Object.entries(SEARCHES)) {
    for (const route of [points, points.toReversed()]) {
      assert.deepEqual(search(mesh, route[0], route.at(-1)).points, route, name);
    }
  }
}

test('polygons that share only a vertex are not joined', () => {
  const [start, goal] = [at(0.5, 0.5), at(1.5, 1.5)];
  const apart = drawnMesh(['.#', '#.']);
  for (const search of Object.values(SEARCHES))
    assert.equal(search(apart, start, goal).status, 'unreachable');
  assert.equal(apart.raycast(start, goal).end, 'wall');
  // A move stops short of the vertex by float32 rounding, so that the next cannot pass through it.
  const { point } = apart.moveAlongSurface(start, goal);
  for (const value of [point.x, point.z])
    assert.ok(Math.fround(value) < 1 && value >= 1 - 2.4e-7, `stopped at ${value}`);
  assert.equal(
    apart.findPath(apart.moveAlongSurface(point, goal).point, goal).status,
    'unreachable',
  );
  // The vertex itself belongs to both.
  assertRoute(apart, [at(1, 1), start]);
  assertRoute(apart, [at(1, 1), goal]);

  const looped = drawnMesh(['...', '.#.', '#..']);
  assertRoute(looped, [at(0.5, 1.5), at(1, 1), at(2, 1), at(2, 2), at(1.5, 2.5)]);
});

test('collinear corners and a walk along a wall add no points', () => {
  assertRoute(drawnMesh(['......']), [at(0, 0), at(6, 0)]);
  assertRoute(drawnMesh(['.....', '.###.']), [at(0.5, 2), at(1, 1), at(4, 1), at(4.5, 2)]);
  assertRoute(drawnMesh(['..##', '...#', '#...', '##..']), [at(0, 1), at(3, 4)]);
  const ring = [at(0, 0), at(1, 0), at(2, 0), at(2, 1), at(2, 2), at(2, 3), at(0, 3)];
  assertRoute(toMesh([{ ring }, rectangle(2, 1, 4, 2)]), [at(2, 0), at(2, 1), at(4, 2)]);
});

test('a fan of long thin triangles is crossed in a straight line', () => {
  const fan = Array.from({ length: 200 }, (_, index) => ({
    ring: [at(0, 0), at(5000, index / 100), at(5000, (index + 1) / 100)],
  }));
  const mesh = toMesh(fan);
  assertRoute(mesh, [at(4000, 0.001), at(4999, 1.99)]);
  assertRoute(mesh, [at(0, 0), at(5000, 1)]);
  assert.equal(mesh.raycast(at(4000, 0.001), at(4999, 1.99)).end, 'clear');
});

test('a triangle without area keeps its id, and does not split the surface', () => {
  const mesh = toMesh([
    { ring: [at(0, 0), at(2, -2), at(4, 0)] },
    { ring: [at(0, 0), at(4, 0), at(2, 0)] },
    { ring: [at(2, 0), at(2, 0), at(2, 2)] },
    { ring: [at(0, 0), at(2, 0), at(2, 2)] },
    { ring: [at(2, 0), at(4, 0), at(2, 2)] },
    { ring: [at(2, 2), at(2, 2), at(2, 2)] },
  ]);
  assertRoute(mesh, [at(1, -0.5), at(1, 0.5)]);
  assertRoute(mesh, [at(1.5, 1), at(2.5, 1)]);
  assert.deepEqual(mesh.findPath(at(3, -0.5), at(3, 0.5)).polygons, [0, 4]);
  assert.deepEqual(mesh.polygon(1).vertices, []);
  assert.equal(mesh.walls(at(2, 0), 10).length, 4);
});

test('slivers along the edges of seeded meshes change no length', () => {
  const check = ({ random, surface, reference }) => {
    const slivered = surface.flatMap(({ ring }) => {
      if (ring.length > 3 || random.chance(0.6)) return [{ ring }];
      const [first, second, apex] = ring;
      const middle = between(first, second, 0.2 + 0.6 * random.fraction());
      const parts = [
        [first, middle, apex],
        [middle, second, apex],
        [first, second, middle],
      ];
      return parts.map((part) => ({ ring: part }));
    });
    const mesh = toMesh(slivered);
    for (let query = 0; query < 8; query++) {
      const [start, goal] = [pointOn(random, surface), pointOn(random, surface)];
      const { cost } = mesh.findShortestPath(start, goal);
      inCase({ start, goal }, () =>
        assertNear(cost ?? Infinity, reference.shortest(start, goal), 1e-5),
      );
    }
  };
  eachWorld(2, check, { tilings: [false] });
});

test('vertices within weld are merged, and no others', () => {
  const isJoined = (gap, options) => {
    const mesh = toMesh([rectangle(0, 0, 1, 1), rectangle(1 + gap, 0, 2, 1)], options);
    return mesh.isReachable(at(0.5, 0.5), at(1.5, 0.5));
  };
  assert.deepEqual([isJoined(5e-5), isJoined(5e-4)], [true, false]);
  assert.deepEqual([isJoined(0.05, { weld: 0.1 }), isJoined(5e-5, { weld: 0 })], [true, false]);
});

test('either winding comes back anticlockwise from above, with its area', () => {
  const { ring } = rectangle(0, 0, 2, 1);
  for (const given of [ring, ring.toReversed()]) {
    const { vertices, area } = toMesh([{ ring: given, area: 63 }]).polygon(0);
    // With Y up, anticlockwise from above has the inside on the right in XZ.
    assert.deepEqual([signedArea(toPoints(vertices)), area], [-2, 63]);
  }
});

test('a path between stacked floors goes by the ramp, and its length is in 3D', () => {
  const ramp = { ring: [at(4, 0), at(8, 0, 3), at(8, 2, 3), at(4, 2)] };
  const mesh = toMesh([
    rectangle(0, 0, 4, 2),
    ramp,
    rectangle(8, 0, 10, 2, { y: 3 }),
    rectangle(8, 2, 10, 4, { y: 3 }),
    rectangle(4, 2, 8, 4, { y: 3 }),
    rectangle(0, 2, 4, 4, { y: 3 }),
    rectangle(0, 0, 4, 2, { y: 3 }),
  ]);
  const [below, above] = [at(1, 1), at(1, 1, 3)];
  assertRoute(mesh, [below, at(8, 2, 3), at(4, 2, 3), above]);
  for (const search of Object.values(SEARCHES)) {
    const path = search(mesh, below, above);
    assert.deepEqual(path.polygons, [0, 1, 2, 3, 4, 5, 6]);
    assertNear(path.length, Math.hypot(7, 1, 3) + 4 + Math.hypot(3, 1));
    assertSound(mesh, path);
  }
  assertRoute(mesh, [at(1, 1), at(9, 1, 3)]);
});

test('NavMesh.from takes the arrays of a BufferGeometry, indexed or not', () => {
  const indexed = new RingGeometry(2, 5, 24, 3).rotateX(-Math.PI / 2).translate(100, 7, -40);
  const [start, goal] = [new Vector3(96, 7, -40), new Vector3(104, 7, -40)];
  // Two tangents to a circle of radius 2 from a distance of 4, and the arc between them.
  const roundTheHole = 2 * Math.sqrt(12) + (2 * Math.PI) / 3;
  for (const geometry of [indexed, indexed.toNonIndexed()]) {
    const mesh = NavMesh.from({
      vertices: geometry.attributes.position.array,
      indices: geometry.index?.array,
    });
    for (const search of Object.values(SEARCHES)) {
      assertNear(search(mesh, start, goal).length, roundTheHole, 0.02);
    }
    assert.equal(mesh.polygonsIn({ min: at(0, -99), max: at(200, 0, 9) }).length, 144);
    assertAt(mesh.raycast(start, goal).point, at(98, -40, 7), 1e-4);
  }
  const { attributes, index } = new PlaneGeometry(10, 10, 9, 9).rotateX(-Math.PI / 2);
  const plane = NavMesh.from({ vertices: attributes.position.array, indices: index.array });
  assert.equal(plane.findPath(new Vector3(-4, 0, -3), new Vector3(4, 0, 3)).points.length, 2);
});

test('fromGrid refuses closed sides, which its paths would cross', () => {
  const grid = new Wayfinder({ width: 2, height: 1 });
  grid.setTerrain({ closedSides: [1, 4] });
  assert.throws(() => NavMesh.fromGrid(grid), { code: 'INVALID_INPUT', message: /closedSides/ });
});

test('fromGrid merges open cells, keeps their areas and drops their weights', () => {
  const grid = new Wayfinder({ width: 40, height: 20, cellSize: 0.5, origin: { x: -10, z: 3 } });
  grid.setCell({ x: 5, z: 5 }, { blocked: true });
  grid.setCell({ x: 30, z: 10 }, { area: 9 });
  grid.setCell({ x: 20, z: 0 }, { cost: 50 });
  const mesh = NavMesh.fromGrid(grid, { y: 4 });
  const ids = mesh.polygonsIn({ min: at(-99, -99), max: at(99, 99, 9) });
  assert.ok(ids.length < 12, `${ids.length} polygons`);
  assert.equal(mesh.heightAt(at(-7.25, 5.75, 4)), null);
  assert.equal(mesh.polygon(mesh.nearest(at(5.25, 8.25, 4)).polygon).area, 9);
  assert.equal(mesh.findPath(at(-10, 3.25, 4), at(10, 3.25, 4)).cost, 20);
});

test('a mesh gives the same routes at any scale', () => {
  const surface = drawnSurface(['....', '.##.', '..#.']);
  const route = [at(1.5, 2.5), at(1, 2), at(1, 1), at(3, 1), at(3.5, 2.5)];
  for (const scale of [1e-60, 1e-9, 1e-3, 1e9, 1e40, 2e99]) {
    const scaled = ({ x, z }) => at(x * scale, z * scale);
    const mesh = toMesh(
      surface.map(({ ring }) => ({ ring: ring.map(scaled) })),
      { weld: 0 },
    );
    inCase({ scale }, () => assertRoute(mesh, route.map(scaled)));
  }
});
