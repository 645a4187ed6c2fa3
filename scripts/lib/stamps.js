// Skips a build step whose inputs have not changed since it last ran.

import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './shell.js';

const STAMPS = join(ROOT, 'target', 'stamps');

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).sort();
  return names.flatMap((name) => filesUnder(join(path, name)));
}

/**
 * @param {string[]} paths
 * @returns {string}
 */
function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap((path) => filesUnder(join(ROOT, path)))) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * @param {string} name
 * @param {{ inputs: string[], outputs: string[] }} paths A changed or deleted output counts too.
 * @param {() => Promise<void>} step
 */
export async function whenChanged(name, { inputs, outputs }, step) {
  const stamp = join(STAMPS, name);
  // Taken first, so that a file saved during the step is noticed the next time.
  const before = fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === before + fingerprint(outputs)) return;
  rmSync(stamp, { force: true });
  await step();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, before + fingerprint(outputs));
}
