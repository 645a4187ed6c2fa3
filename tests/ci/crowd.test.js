// Groups cross baked levels, whose slopes, slivers and tight turns no hand-made plan has.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { importEntry } from '../support/package/consumer.js';

const { bake } = await importEntry('/bake');

for (const name of ['undulating', 'nav_test', 'town']) {
  test(`${name}: every member of a group arrives, and is on the ground`, () => {
    const file = join(process.env.WAYFINDER_DATA, 'levels', `${name}.json`);
    const { options, ...geometry } = JSON.parse(readFileSync(file, 'utf8'));
    const mesh = bake({ vertices: geometry.vertices, indices: geometry.indices }, options);
    for (let seed = 30; seed < 60; seed++) {
      const around = mesh.randomPoint({ seed }).point;
      const goal = mesh.randomPoint({ seed: seed + 1e5, around }).point;
      const crowd = mesh.crowd();
      const starts = Array.from(
        { length: 12 },
        (_, index) => mesh.randomPoint({ seed: seed + index, around, radius: 4 }).point,
      );
      const ids = starts.map((start) =>
        crowd.add(start, { radius: options.agentRadius, height: options.agentHeight }),
      );
      crowd.setTarget(ids, goal);
      for (let frame = 0; frame < 1200; frame++) crowd.update(0.25);
      for (const { state, position } of ids.map((id) => crowd.agent(id))) {
        assert.equal(state, 'arrived', `seed ${seed}`);
        assert.ok(Math.abs(mesh.heightAt(position) - position.y) < 1e-3, `seed ${seed}`);
      }
    }
  });
}
