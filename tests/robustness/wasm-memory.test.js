import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callInOwnProcess } from '../support/package/consumer.js';
import { GROWING_JOBS } from '../support/robustness/low-memory.js';

const JOBS = new URL('../support/robustness/low-memory.js', import.meta.url).href;

/** A page is 64 KB, and each core starts with a little over 16. */
function withPages(pages, job, parameter) {
  return callInOwnProcess(JOBS, job, parameter, [`--wasm-max-mem-pages=${pages}`]);
}

/** The shared buffers break memory up, and a grid's tables must still fit between them. */
const pagesFor = (name) => ({ grid: 192, planet: 96, hex: 96, graph: 160, navmesh: 96 })[name];

function sweep(name, side, firstRow = 0) {
  const report = withPages(pagesFor(name), 'sweepRoom', { name, side, firstRow });
  if (report.nextRow === undefined) return report;
  const rest = sweep(name, side, report.nextRow);
  return {
    faults: [...report.faults, ...rest.faults],
    refused: [...report.refused, ...rest.refused],
  };
}

/** `refused` names calls that must have met a shortage, or the sweep has shown nothing. */
const SWEEPS = [
  {
    name: 'grid',
    side: 128,
    refused: [
      'new',
      'fromBytes',
      'setTerrain',
      'findPath',
      'prepare',
      'step',
      'flowField',
      'update',
      'toBytes',
    ],
  },
  {
    name: 'planet',
    side: 96,
    refused: ['new', 'fromBytes', 'setTerrain', 'findPath', 'prepare', 'flowField', 'toBytes'],
  },
  {
    name: 'hex',
    side: 128,
    refused: ['new', 'fromBytes', 'setTerrain', 'findPath', 'step', 'flowField', 'toBytes'],
  },
  {
    name: 'graph',
    side: 48,
    refused: ['from', 'fromBytes', 'commit', 'findPath', 'nearest', 'step', 'flowField', 'toBytes'],
  },
  {
    name: 'navmesh',
    side: 64,
    refused: ['from', 'fromBytes', 'commit', 'setTile', 'findPath', 'prepare', 'step', 'toBytes'],
  },
];

for (const { name, side, refused } of SWEEPS) {
  test(`every ${name} call is refused cleanly, wherever memory runs out`, () => {
    const report = sweep(name, side);
    assert.deepEqual(report.faults, []);
    const members = report.refused.map((title) => title.split(' ')[0]);
    for (const member of refused) assert.ok(members.includes(member), `${member} never ran out`);
  });

  test(`the first ${name} search is refused cleanly until there is room for it`, () => {
    assert.equal(withPages(64, 'searchFirst', name), 'found');
  });

  test(`${name} objects can fill memory to the last byte`, () => {
    for (const pages of [64, 65, 66])
      assert.equal(withPages(pages, 'fillToTheBrim', name), 'intact');
  });
}

// On a heap that other calls have broken up, the restart tends to find a gap.
test('a grid search ends as usual although it had no room even to start again', () => {
  const report = withPages(160, 'sweepRoom', { name: 'grid', side: 128, member: 'step' });
  assert.deepEqual(report.faults, []);
  assert.notEqual(report.refused.length, 0);
});

for (const name of Object.keys(GROWING_JOBS)) {
  test(`${name} is refused once it outgrows memory`, () => {
    assert.equal(withPages(40, 'sweepSize', name), 'refused');
  });
}

test('a core that has no room to start is refused', () => {
  assert.deepEqual(withPages(4, 'startEach'), new Array(7).fill('LIMIT_REACHED'));
});
