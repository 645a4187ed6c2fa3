// Installs whatever the build needs beyond Node and rustup. Each step is skipped once it is done.

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { announce, fail, outputOf, ROOT, readJson, run, runNpm } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** Outside the checkout, so that every clone and git install shares one copy of the tools. */
const TOOL_CACHE =
  process.env.WAYFINDER_TOOLS ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'wayfinder');

/** @param {string} [folder] That of a package.json, from the root. */
export function installPackages(folder = '.') {
  const isInstalled = (/** @type {[string, string]} */ [name, version]) => {
    const manifest = join(folder, 'node_modules', name, 'package.json');
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === version;
  };
  const { devDependencies } = readJson(join(folder, 'package.json'));
  if (Object.entries(devDependencies).every(isInstalled)) return;

  announce('Installing npm packages');
  // Without scripts, because `prepare` is the build that is already running. The last three flags
  // undo settings that an outer npm command may pass down.
  runNpm([
    'ci',
    '--ignore-scripts',
    '--include=dev',
    '--no-dry-run',
    '--no-global',
    '--prefix',
    join(ROOT, folder),
  ]);
}

function installTarget() {
  const folder = outputOf('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  if (folder === undefined) {
    fail('Rust was not found. Install rustup from https://rustup.rs, then: rustup default stable');
  }
  if (existsSync(folder)) return;
  announce(`Adding Rust's ${WASM_TARGET} target`);
  run('rustup', ['target', 'add', WASM_TARGET]);
}

/** Puts on the PATH the wasm-bindgen CLI of the version that the crate pins. */
function installBindgen() {
  const pin = readFileSync(join(ROOT, 'Cargo.toml'), 'utf8').match(/^wasm-bindgen = "=(.+)"/m);
  if (pin === null) fail('Cargo.toml must pin wasm-bindgen to an exact version.');
  const [crate, version] = ['wasm-bindgen-cli', pin[1]];
  const folder = join(TOOL_CACHE, `${crate}-${version}`);
  process.env.PATH = `${join(folder, 'bin')}${delimiter}${process.env.PATH}`;
  if (outputOf('wasm-bindgen', ['--version'])?.split(' ')[1] === version) return;

  announce(`Compiling ${crate} ${version} into ${folder}. This takes a few minutes, once.`);
  // A debug build compiles much sooner, and is quick enough for these small binaries.
  run('cargo', ['install', crate, '--version', version, '--debug', '--force', '--root', folder], {
    // The newest version of a dependency may ask for a newer Rust than the installed one.
    env: { ...process.env, CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: 'fallback' },
  });
}

export function installRustTools() {
  installTarget();
  installBindgen();
}
