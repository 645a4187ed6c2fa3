import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HexGrid } from '../support/maps/hexes.js';
import { assertDamageRefused, fixture, forged } from '../support/maps/saves.js';
import { assertRefused } from '../support/package/consumer.js';

const SMALL = { width: 3, height: 2, layout: 'odd-r' };
const at = (x, z) => ({ x, z });

test('the configuration has defaults and limits', () => {
  const board = new HexGrid(SMALL);
  assert.deepEqual(board.config, { ...SMALL, cellSize: 1, origin: at(0, 0), defaultCost: 1 });
  assert.deepEqual([board.size, board.revision], [6, 0]);
  const faults = {
    width: [0, 4097, 1.5],
    layout: [undefined, 'pointy', 'odd_r'],
    cellSize: [0, NaN],
    origin: [at(0, Infinity)],
    defaultCost: [0.5],
    diagonal: ['never'],
  };
  for (const [key, values] of Object.entries(faults)) {
    for (const value of values)
      assertRefused(
        () => new HexGrid({ ...SMALL, [key]: value }),
        'INVALID_INPUT',
        new RegExp(key),
      );
  }
});

test('a refused edit changes nothing', () => {
  const board = new HexGrid(SMALL);
  const before = board.toBytes();
  const river = { from: at(0, 0), to: at(0, 1), blocked: true };
  for (const [edit, code, message] of [
    [
      () => board.setEdges([river, { ...river, to: at(1, 1) }]),
      'INVALID_INPUT',
      /edges\[1\].*shares no side.*layout/,
    ],
    [() => board.setEdges([river, { ...river, to: at(-1, 1) }]), 'OUTSIDE_GRID', /edges\[1\]: to/],
    [
      () =>
        board.setCells([
          { ...at(0, 0), cost: 2 },
          { ...at(1, 0), cost: -1 },
        ]),
      'INVALID_INPUT',
      /edits\[1\]: cost/,
    ],
    [() => board.setCell(at(3, 0), { cost: 2 }), 'OUTSIDE_GRID', /\(3, 0\)/],
    [
      () => board.setTerrain({ costs: [2, 2, 2, 2, 2, 2], closedSides: [0, 0, 0, 0, 0, 64] }),
      'INVALID_INPUT',
      /closedSides\[5\]/,
    ],
    [() => board.toAxial(at(0.5, 0)), 'INVALID_INPUT', /cell\.x/],
    [() => board.fromAxial(at(0, 0)), 'INVALID_INPUT', /axial\.q/],
    [() => board.findPath({ q: 0, r: 0 }, at(0, 0)), 'INVALID_INPUT', /start\.x/],
  ])
    assertRefused(edit, code, message);
  assert.deepEqual(board.toBytes(), before);
});

test('the version 1 bytes open whole, and are written back', () => {
  const bytes = fixture('hex-v1.bin');
  const board = HexGrid.fromBytes(bytes);
  assert.deepEqual(board.config, {
    width: 3,
    height: 2,
    layout: 'even-q',
    cellSize: 2.5,
    origin: at(-4, 7),
    defaultCost: 2,
  });
  assert.deepEqual(board.terrain(), {
    blocked: Uint8Array.of(0, 1, 0, 0, 0, 0),
    costs: Float64Array.of(2, 7.5, 2, 2, 2, 1),
    areas: Uint8Array.of(0, 0, 4, 63, 0, 0),
    closedSides: Uint8Array.of(2, 0, 0, 48, 0, 0),
  });
  assert.equal(board.revision, 1);
  assert.deepEqual(Buffer.from(board.toBytes()), bytes);
});

test('a save that is damaged, or of another kind, is refused', () => {
  assertDamageRefused(HexGrid, 'hex-v1.bin');
  const unknownLayout = forged('hex-v1.bin', (save) => save.writeUInt32LE(4, 20));
  assertRefused(() => HexGrid.fromBytes(unknownLayout), 'INVALID_INPUT', /layout is unknown/);
  assertRefused(
    () => HexGrid.fromBytes(fixture('grid-v1.bin')),
    'INVALID_INPUT',
    /not a saved Wayfinder hex board/,
  );
});
