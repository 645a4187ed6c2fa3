// It builds the whole package again, so .ci/run starts it early, before there is a dist/.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/shell.js';

const NAME = '@cranberry-forge/wayfinder';

test('the committed repository installs from git, and builds itself', (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'wayfinder-git-'));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{}');
  execFileSync('npm', ['install', `git+${pathToFileURL(ROOT)}`], { cwd: folder });

  const program = `new (require('${NAME}').Wayfinder)({ width: 5, height: 1 }).findPath({ x: 0, z: 0 }, { x: 4, z: 0 }).cost`;
  const printed = execFileSync(process.execPath, ['--print', program], { cwd: folder });
  assert.equal(String(printed).trim(), '4');
});
