// The other tests here are only as complete as the table of calls.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { importEntry, ROOT, WayfinderError } from '../support/package/consumer.js';
import { openScene, ROWS, SUBJECTS } from '../support/robustness/calls/table.js';
import { observe } from '../support/robustness/outcomes.js';

const BUILT_IN = [Object.prototype, Function.prototype, Error, null];
const UNLISTED = ['constructor', 'prototype', 'length', 'name', Symbol.dispose];

function membersOf(object) {
  if (BUILT_IN.includes(object)) return [];
  const own = Reflect.ownKeys(object).filter((key) => !UNLISTED.includes(key));
  return [...own, ...membersOf(Object.getPrototypeOf(object))];
}

const listed = (subject) => [...Object.keys(subject.calls), ...(subject.properties ?? [])];
const signature = (names) => names.map(String).sort().join();
const isEntry = (target) => target[Symbol.toStringTag] === 'Module';

const targets = Object.values(SUBJECTS).map((subject) => ({
  subject,
  target: openScene(subject).withTarget((target) => target),
}));

test('the table calls every function, constructor and static of every entry', async () => {
  const called = new Set();
  for (const { subject, target } of targets) {
    for (const member of Object.keys(subject.calls)) called.add(target[member.replace('new ', '')]);
  }
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const subpath of Object.keys(exports).filter((path) => !path.endsWith('.json'))) {
    for (const [name, value] of Object.entries(await importEntry(subpath.slice(1)))) {
      if (typeof value !== 'function') continue;
      assert.ok(called.has(value), `${name} of ${subpath} is not in the table`);
      for (const member of membersOf(value).filter((key) => key !== Symbol.hasInstance)) {
        assert.ok(called.has(value[member]), `${name}.${member} is not in the table`);
      }
    }
  }
});

test('the table lists every member of each object that has methods', () => {
  const known = new Set(Object.values(SUBJECTS).map((subject) => signature(listed(subject))));
  // Several subjects may share out the members of one class.
  for (const { target } of targets) {
    const alike = targets.filter((other) => other.target.constructor === target.constructor);
    known.add(signature([...new Set(alike.flatMap(({ subject }) => listed(subject)))]));
  }
  const answers = ROWS.map((row) => row.run(row.open()));
  for (const object of [...targets.map(({ target }) => target), ...answers]) {
    if (Object(object) !== object || isEntry(object) || object instanceof WayfinderError) continue;
    if (Array.isArray(object) || ArrayBuffer.isView(object)) continue;
    const members = membersOf(object);
    if (!members.some((member) => typeof object[member] === 'function')) continue;
    assert.ok(known.has(signature(members)), `no subject has just ${signature(members)}`);
  }
});

test('every call in the table is valid, and every search in it ends as it is meant to', () => {
  for (const row of ROWS) {
    const answers = [observe(row.run(row.open()))].flat();
    // An unfinished search and an empty mesh have no way to find.
    if (/^(finish|new NavMesh)/.test(row.title)) continue;
    for (const answer of answers) {
      assert.notEqual(answer, null, row.title);
      assert.equal(answer?.status ?? row.status, row.status, row.title);
    }
  }
});
