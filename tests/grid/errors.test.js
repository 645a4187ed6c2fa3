import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Wayfinder } from '../support/grid/library.js';
import {
  assertRefused,
  project,
  resolveEntry,
  WayfinderError,
} from '../support/package/consumer.js';

const origin = { x: 0, z: 0 };

test('messages name the field, the value and the remedy', () => {
  class Vector3 {}
  const grid = new Wayfinder({ width: 3, height: 2 });
  const cases = [
    [
      () => grid.findPath(new Vector3(), origin),
      /start must be a plain object like { x, z }.*Vector3/,
    ],
    [
      () => grid.findPath(origin, { x: 0, y: 0, z: 0 }),
      /goal has the unknown field "y". Pass only { x, z }/,
    ],
    [() => grid.findPath(origin, { x: 0.5, z: 0 }), /goal.x must be an integer .* but is 0.5/],
    [() => grid.findPath(origin, origin, { maxVisited: 7 }), /maxVisited .* from 1 to 6, but is 7/],
    [() => grid.setCell(origin, { cost: '2' }), /patch.cost must be a number, but is "2"/],
    [
      () =>
        grid.setCells([
          { x: 1, z: 0, cost: 2 },
          { ...origin, cost: NaN },
        ]),
      /edits\[1\]: cost .* 1 to 1000, but is NaN/,
    ],
    [
      () => new Wayfinder({ width: 1, height: 1, diagonal: 'yes' }),
      /one of 'never', 'no-cut', 'always', but is "yes"/,
    ],
  ];
  for (const [action, message] of cases) assertRefused(action, 'INVALID_INPUT', message);
  assertRefused(() => grid.getCell({ x: 3, z: 0 }), 'OUTSIDE_GRID', /\(3, 0\).*x is 0 to 2/);
  assert.equal(grid.revision, 0);
});

test("the package's own results are taken back, or the message shows the fix", () => {
  const grid = new Wayfinder({ width: 3, height: 2 });
  const far = { x: 2, z: 1 };
  const route = grid.findPath(origin, far);
  for (const cell of [grid.cellsWithin(origin, 9).at(-1), grid.getCell(far)]) {
    assert.deepEqual(grid.findPath(origin, cell), route);
    assert.equal(grid.findPath(cell, origin).cost, route.cost);
    assert.deepEqual(grid.cellToWorld(cell), route.points.at(-1));
    assert.equal(grid.getCell(cell).cost, 1);
    const saved = grid.getCell(cell);
    grid.setCell(cell, { blocked: true });
    assert.deepEqual(grid.getCell(far), { ...far, blocked: true, cost: 1 });
    route.revision = grid.setCell(cell, saved);
    assert.deepEqual(grid.getCell(far), saved);
  }

  const point = grid.cellToWorld(far);
  const cases = [
    [() => grid.worldToCell(point), /"y".*{ x: point.x, z: point.z }/],
    [() => grid.findWorldPath(origin, point), /"y".*{ x: goal.x, z: goal.z }/],
    [() => grid.getCell(Object.create(far)), /plain object.*{ x: cell.x, z: cell.z }/],
    [() => grid.findPath(origin, { ...far, cots: 1 }), /unknown field "cots"/],
    // A cost of reaching a cell is no weight.
    [() => grid.setCell(far, grid.cellsWithin(origin, 9).at(-1)), /unknown field "x"/],
  ];
  for (const [action, message] of cases) assertRefused(action, 'INVALID_INPUT', message);
});

test('the first fault in a batch decides the code', () => {
  const grid = new Wayfinder({ width: 3, height: 2 });
  assertRefused(() => grid.setCells([{ x: 9, z: 0, cost: 2 }, null]), 'OUTSIDE_GRID');
  assertRefused(() => grid.setCells([{ x: 9, z: 0, cost: 'a' }]), 'OUTSIDE_GRID');
  assertRefused(() => grid.setCells([null, { x: 9, z: 0, cost: 2 }]), 'INVALID_INPUT');
  assertRefused(() => grid.setCells(new Array(2 ** 32 - 1)), 'INVALID_INPUT', /only 6 cells/);
});

test("a caller's own exception passes through, and thousands of refusals do no harm", () => {
  const grid = new Wayfinder({ width: 3, height: 2 });
  const own = new Error('mine');
  const trap = {
    ...origin,
    get cost() {
      throw own;
    },
  };
  for (let round = 0; round < 20_000; round++) {
    assert.throws(
      () => grid.setCells([trap]),
      (error) => error === own,
    );
    assertRefused(() => grid.setCell(origin, { cost: 0 }), 'INVALID_INPUT');
  }
  assert.equal(grid.findPath(origin, { x: 2, z: 0 }).cost, 2);
});

test('instanceof holds across two copies of the package, and subclasses stay distinct', async () => {
  const folder = new URL('.', pathToFileURL(resolveEntry()));
  const copy = project({});
  cpSync(folder, copy, { recursive: true });
  const second = await import(pathToFileURL(join(copy, 'index.js')).href);
  assert.notEqual(second.WayfinderError, WayfinderError);
  assertRefused(() => new second.Wayfinder({ width: 0, height: 1 }), 'INVALID_INPUT');

  class Narrower extends WayfinderError {}
  assert.ok(new Narrower('STALE', '') instanceof WayfinderError);
  assert.ok(!(new WayfinderError('STALE', '') instanceof Narrower));
  assert.ok(!(new Error('') instanceof WayfinderError));
});
