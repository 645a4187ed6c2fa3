// Whole crowds get through, on time and without walking into each other or into walls.

import assert from 'node:assert/strict';
import { at, block, HARD_SCENES, PERSON, play, SCENES } from '../support/crowd/scenes.js';
import { assertStill, testOnBoth } from '../support/crowd/worlds.js';
import { seeded } from '../support/random.js';

function assertClean({ crowd, arrived, still, overlap, intrusion }, seconds, label) {
  assert.ok(arrived <= seconds, `${label}: all were there after ${arrived} s`);
  assert.ok(still <= arrived + 20, `${label}: they moved until ${still} s`);
  assert.ok(overlap <= 0.15, `${label}: an overlap of ${overlap}`);
  assert.ok(intrusion <= 1e-6, `${label}: ${intrusion} inside a wall`);
  assertStill(crowd);
}

for (const [name, { title, count, seconds, make }] of Object.entries({
  ...SCENES,
  ...HARD_SCENES,
})) {
  testOnBoth(`${title}: within ${seconds} s`, (world) => {
    const scene = make(count);
    const result = play(world(scene).map, scene);
    assertClean(result, seconds, name);
    // A hundred discs fill a circle of radius 3.2 at the very least.
    assert.ok(
      result.miss <= (name === 'onePoint' ? 4 : 0.75),
      `one is ${result.miss} from its goal`,
    );
    if (name === 'onePoint') assert.ok(result.still <= seconds);
  });

  testOnBoth(`${title}: with other counts, sizes, speeds and frame times`, (world) => {
    for (let seed = 1; seed <= 6; seed++) {
      const random = seeded(seed);
      const within = (least, most) => least + (most - least) * random.fraction();
      const scene = make(Math.round(count * within(0.5, 1.1)));
      const [radius, speed, spread] = [within(0.2, 0.33), within(1, 5), random.pick([0, 0.4])];
      const steady = random.pick([1 / 20, 1 / 30, 1 / 60, undefined]);
      const limit = (1.25 * seconds * PERSON.maxSpeed) / speed;
      const result = play(world(scene, radius).map, scene, {
        agentOf: () => ({
          radius: radius * within(1 - spread, 1),
          maxSpeed: speed * within(1, 1 + spread),
          maxAcceleration: speed * within(3, 9),
        }),
        frameTime: () => steady ?? within(0.005, 0.08),
        limit: 2 * limit,
      });
      assertClean(result, limit, `seed ${seed}`);
    }
  });
}

testOnBoth('a few large agents and many small ones cross', (world) => {
  const small = block(8, 10, (x, z) => [at(4 + x, 10.5 + z), at(36 - x, 10.5 + z)]);
  const large = block(1, 3, (_, z) => [at(26, 11 + 4 * z), at(14, 11 + 4 * z)]);
  const scene = { width: 40, depth: 30, trips: [...large, ...small] };
  const agentOf = (index) => (index < 3 ? { ...PERSON, radius: 1.5 } : PERSON);
  assertClean(play(world(scene).map, scene, { agentOf }), 45, 'mixed');
});
