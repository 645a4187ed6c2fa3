// Runs the native tests, the wasm tests, and the tests of the packed package.
//
// --ci <data folder>  allows no skip, and adds tests/ci: public data and a git install.

import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CHROMIUM_FLAGS, chromedriverPath, chromiumPath, firefoxPath } from './lib/browser.js';
import { installRustTools } from './lib/setup.js';
import { announce, fail, ROOT, readJson, run, runNpm } from './lib/shell.js';

const { ci: dataFolder } = parseArgs({ options: { ci: { type: 'string' } } }).values;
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
  const wasmTest = ['test', '--mode', 'no-install'];
  const target = ['--locked', '--test', 'wasm'];
  announce('wasm-bindgen-test in Node');
  run('wasm-pack', [...wasmTest, '--node', '--', ...target], { stdio });
  if (!chromiumPath || !chromedriverPath) return;

  announce('wasm-bindgen-test in Chromium');
  const settings = join(scratch, 'webdriver.json');
  const browser = { binary: chromiumPath, args: CHROMIUM_FLAGS };
  writeFileSync(settings, JSON.stringify({ 'goog:chromeOptions': browser }));
  run(
    'wasm-pack',
    [...wasmTest, '--headless', '--chrome', '--chromedriver', chromedriverPath, '--', ...target],
    {
      stdio,
      env: {
        ...process.env,
        WASM_BINDGEN_USE_BROWSER: '1',
        WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings,
      },
    },
  );
}

function testPackage() {
  announce(`Packing, and installing the tarball in ${scratch}`);
  runNpm(['pack', '--silent', '--pack-destination', scratch]);
  const tarball = `cranberry-forge-wayfinder-${readJson('package.json').version}.tgz`;
  writeFileSync(join(scratch, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  runNpm(['install', '--silent', '--offline', '--prefix', scratch, join(scratch, tarball)]);

  announce('Tests of the packed package');
  const files = readdirSync(join(ROOT, 'tests'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.test.js') && (dataFolder || !/^ci[/\\]/.test(file)))
    .map((file) => join('tests', file));
  const data = dataFolder ? { WAYFINDER_DATA: resolve(dataFolder) } : {};
  run(process.execPath, ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files], {
    stdio,
    env: { ...process.env, ...data, WAYFINDER_CONSUMER: scratch },
  });
}

const skips = listSkips();
if (dataFolder && skips.length > 0)
  fail(`--ci allows no skip, but cannot run ${skips.join('; or ')}`);

installRustTools();
run(process.execPath, ['scripts/build.js']);
announce('Native Rust tests');
run('cargo', ['test', '--locked'], { stdio });
testWasm();
testPackage();

announce(
  skips.length === 0 ? 'All tests passed, and none was skipped.' : 'All tests that ran passed.',
);
for (const skip of skips) console.error(`  SKIPPED ${skip}`);
