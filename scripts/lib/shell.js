// Running other programs. Progress goes to stderr, so that `npm pack --json` stays readable.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = join(dirname(fileURLToPath(import.meta.url)), '..', '..');

/** @param {string} message */
export function announce(message) {
  console.error(`\n▸ ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n✗ ${message}`);
  process.exit(1);
}

/**
 * Runs a program in the repository's root, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} parameters
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, parameters, options = {}) {
  const { status, error } = spawnSync(command, parameters, {
    cwd: ROOT,
    stdio: ['ignore', 2, 2],
    ...options,
  });
  if (status !== 0) fail(`${command} ${parameters.join(' ')} failed. ${error?.message ?? ''}`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} command
 * @param {string[]} parameters
 * @returns {string | undefined}
 */
export function outputOf(command, parameters) {
  const { status, stdout } = spawnSync(command, parameters, { cwd: ROOT, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * @param {string} path Relative to the repository's root.
 * @returns {any}
 */
export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

/**
 * Runs a program of an installed npm package, with no need for a shell.
 * @param {string} packageName
 * @param {string} program
 * @param {string[]} parameters
 */
export function runPackage(packageName, program, parameters) {
  const folder = join('node_modules', packageName);
  const { bin } = readJson(join(folder, 'package.json'));
  run(process.execPath, [join(folder, bin[program] ?? bin), ...parameters]);
}

/**
 * Runs the npm that started this script. On Windows, `npm` itself would need a shell.
 * @param {string[]} parameters
 */
export function runNpm(parameters) {
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) run(process.execPath, [script, ...parameters]);
  else run('npm', parameters);
}
