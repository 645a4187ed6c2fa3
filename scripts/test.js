// Runs the native tests, the wasm tests, and the tests of the packed package.
//
// --ci <data folder>  allows no skip, and adds tests/ci: public data and a git install.
// --only <entry>      builds that entry, and runs its Rust unit tests and its folder of tests.
//                     Test files that are named after it run instead of both.

import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { binariesOf } from './entries.js';
import { entriesNamed, readArguments } from './lib/arguments.js';
import { CHROMIUM_FLAGS, chromedriverPath, chromiumPath, firefoxPath } from './lib/browser.js';
import { installPackages, installRustTools, WASM_TARGET } from './lib/setup.js';
import { announce, fail, ROOT, readJson, run, runNpm } from './lib/shell.js';

const { values, positionals: chosenFiles } = readArguments({
  options: { ci: { type: 'string' }, only: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const { ci: dataFolder, only } = values;
if (only && dataFolder) fail('--ci allows no skip, so it cannot go with --only.');
if (!only && chosenFiles.length > 0)
  fail(`To run a part of the tests, name an entry: npm test -- --only <entry> [test files]`);

const scratch = mkdtempSync(join(tmpdir(), 'wayfinder-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** @type {import('node:child_process').StdioOptions} */
const stdio = ['ignore', 'inherit', 'inherit'];

/** @returns {string[]} */
function listSkips() {
  const skips = [];
  if (!chromiumPath) {
    skips.push(
      'the bundler, script, worker and demo tests in a browser: no Chromium on PATH or in $CHROMIUM',
    );
  }
  if (!chromiumPath || !chromedriverPath) {
    skips.push(
      'wasm-bindgen-test in a browser: it needs Chromium, and chromedriver on PATH or in $CHROMEDRIVER',
    );
  }
  if (!firefoxPath) skips.push('the pinned hash in Firefox: none on PATH or in $FIREFOX');
  return skips;
}

function testWasm() {
  // These few tests are over long before an optimiser would be.
  const unoptimised = ['--config', 'profile.dev.package.wayfinder.opt-level=0'];
  const wasmTest = ['test', '--locked', ...unoptimised, '--target', WASM_TARGET, '--test', 'wasm'];
  announce('wasm-bindgen-test in Node');
  run('cargo', wasmTest, { stdio });
  if (!chromiumPath || !chromedriverPath) return;

  announce('wasm-bindgen-test in Chromium');
  const settings = join(scratch, 'webdriver.json');
  const browser = { binary: chromiumPath, args: CHROMIUM_FLAGS };
  writeFileSync(settings, JSON.stringify({ 'goog:chromeOptions': browser }));
  run('cargo', wasmTest, {
    stdio,
    env: {
      ...process.env,
      CHROMEDRIVER: chromedriverPath,
      WASM_BINDGEN_USE_BROWSER: '1',
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings,
    },
  });
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function testFilesIn(folder) {
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith('.test.js') && !name.includes('node_modules'))
    .map((name) => join(folder, name));
}

/**
 * @param {string[]} files
 * @param {NodeJS.ProcessEnv} settings
 */
function runTestFiles(files, settings) {
  run(process.execPath, ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files], {
    stdio,
    env: { ...process.env, ...settings },
  });
}

function testPackage() {
  announce(`Packing, and installing the tarball in ${scratch}`);
  runNpm(['pack', '--silent', '--pack-destination', scratch]);
  const tarball = `cranberry-forge-wayfinder-${readJson('package.json').version}.tgz`;
  writeFileSync(join(scratch, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  runNpm(['install', '--silent', '--offline', '--prefix', scratch, join(scratch, tarball)]);

  announce('Tests of the packed package');
  const files = testFilesIn('tests').filter(
    (file) => dataFolder || !/^tests[/\\]ci[/\\]/.test(file),
  );
  const data = dataFolder ? { WAYFINDER_DATA: resolve(dataFolder) } : {};
  runTestFiles(files, { ...data, WAYFINDER_CONSUMER: scratch });
}

function testEverything() {
  const skips = listSkips();
  if (dataFolder && skips.length > 0)
    fail(`--ci allows no skip, but cannot run ${skips.join('; or ')}`);

  installRustTools();
  run(process.execPath, ['scripts/build.js']);
  announce('Native Rust tests');
  run('cargo', ['test', '--locked'], { stdio });
  testWasm();
  installPackages('tests/hosts');
  testPackage();

  announce(
    skips.length === 0 ? 'All tests passed, and none was skipped.' : 'All tests that ran passed.',
  );
  for (const skip of skips) console.error(`  SKIPPED ${skip}`);
}

/** @param {import('./entries.js').Entry[]} entries */
function testEntries(entries) {
  const names = entries.map((entry) => entry.name).join(', ');
  if (chosenFiles.length === 0) {
    // Before the build, because they give the quickest news of a mistake.
    announce(`Rust unit tests of ${names}`);
    const features = ['--no-default-features', '--features', binariesOf(entries).join(',')];
    run('cargo', ['test', '--locked', '--lib', ...features], { stdio });
  }

  const needed = entries.flatMap(({ name, testsImport = [] }) => [name, ...testsImport]);
  run(process.execPath, ['scripts/build.js', ...needed.map((name) => `--only=${name}`)]);
  announce(`Tests of ${names} in dist/`);
  const ownFiles = entries.flatMap((entry) => testFilesIn(entry.tests));
  runTestFiles(chosenFiles.length > 0 ? chosenFiles : ownFiles, { WAYFINDER_CONSUMER: undefined });
  announce('These tests passed. `npm test` adds the types, robustness, determinism and browsers.');
}

if (only) testEntries(entriesNamed(only));
else testEverything();
