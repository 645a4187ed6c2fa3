import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Wayfinder } from '../support/package.js';

function fixture(name) {
  return readFileSync(new URL(`../fixtures/${name}`, import.meta.url));
}

test('the version 1 snapshot opens whole, and is written back byte for byte', () => {
  const text = fixture('snapshot-v1.json').toString().trim();
  const grid = Wayfinder.fromSnapshot(JSON.parse(text));
  assert.deepEqual(grid.getCell({ x: 1, z: 0 }), { x: 1, z: 0, blocked: true, cost: 1.1 });
  assert.equal(JSON.stringify(grid.snapshot()), text);
});
