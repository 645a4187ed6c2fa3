// Whatever else names the entry points must agree with the list in scripts/entries.js.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binariesOf, ENTRIES, packageExports } from '../../scripts/entries.js';
import { outputOf, ROOT, readJson } from '../../scripts/lib/shell.js';

test('package.json exports the entries (write them with `npm run exports`)', () => {
  // As text, because the order of an export's conditions matters.
  const [actual, expected] = [readJson('package.json').exports, packageExports()];
  assert.equal(JSON.stringify(actual, null, 2), JSON.stringify(expected, null, 2));
});

test('Cargo.toml has one feature for each binary, and all are on by default', () => {
  const metadata = JSON.parse(outputOf('cargo', ['metadata', '--no-deps', '--format-version=1']));
  const { default: defaults, queries: _shared, ...features } = metadata.packages[0].features;
  const binaries = binariesOf(ENTRIES).sort();
  assert.deepEqual(Object.keys(features).sort(), binaries);
  assert.deepEqual(defaults.sort(), binaries);
});

test('the folders of every entry exist', () => {
  const folders = ENTRIES.flatMap(({ js, rust, tests }) => [js, ...rust, tests]);
  assert.deepEqual(
    folders.filter((folder) => !existsSync(join(ROOT, folder))),
    [],
  );
});

for (const script of ['scripts/build.js', 'scripts/test.js']) {
  test(`${script} refuses an unknown entry, and lists the known ones`, () => {
    const settings = { cwd: ROOT, encoding: 'utf8' };
    const { status, stderr } = spawnSync(process.execPath, [script, '--only', 'mesh'], settings);
    assert.equal(status, 1);
    assert.match(stderr, /No entry is called "mesh"/);
    for (const { name } of ENTRIES) assert.ok(stderr.includes(name), name);
  });
}
