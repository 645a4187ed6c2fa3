// Formatters, linters and the type checker, with warnings denied.

import { WASM_TARGET } from './lib/setup.js';
import { announce, run, runPackage } from './lib/shell.js';

// The build installs the tools, and runs `tsc --strict` on the package's source.
run(process.execPath, ['scripts/build.js']);

announce('rustfmt');
for (const manifest of ['Cargo.toml', 'tests/fuzz/Cargo.toml'])
  run('cargo', ['fmt', '--check', '--manifest-path', manifest]);

announce('clippy');
for (const target of [[], ['--target', WASM_TARGET]]) {
  run('cargo', ['clippy', '--locked', '--all-targets', ...target, '--', '-D', 'warnings']);
}

run('cargo', [
  'clippy',
  '--locked',
  '--manifest-path',
  'tests/fuzz/Cargo.toml',
  '--target-dir',
  'target',
  '--',
  '-D',
  'warnings',
]);

announce('Biome');
runPackage('@biomejs/biome', 'biome', ['ci', '--error-on-warnings']);

announce('tsc on the scripts and the demo');
for (const project of ['scripts', 'demo']) runPackage('typescript', 'tsc', ['--project', project]);
