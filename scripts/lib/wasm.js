// From Rust to js/generated: the glue and its types, the inlined binary, and the constants.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { releaseFolder } from './dep-info.js';
import { inlineModule } from './inline.js';
import { WASM_TARGET } from './setup.js';
import { announce, ROOT, run, runPackage } from './shell.js';

/** What every supported engine has. wasm-opt must use nothing newer. */
const FEATURES = [
  'simd',
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
];

/**
 * @param {string} name
 * @param {string} folder
 */
function compile(name, folder) {
  announce(`Compiling the ${name} core to WebAssembly`);
  // Panic locations name source files, and must not give away the builder's home folder.
  const remap = JSON.stringify([`--remap-path-prefix=${homedir()}=~`]);
  run('cargo', [
    ...['build', '--lib', '--release', '--locked', '--target', WASM_TARGET],
    ...['--no-default-features', '--features', name],
    ...['--config', `target.${WASM_TARGET}.rustflags=${remap}`],
    // Reading a file has no hot loop that gains from inlining, and the parsers are large.
    ...(name === 'tilemap' ? ['--config', 'profile.release.opt-level="s"'] : []),
  ]);
  run('wasm-bindgen', [
    ...[join(releaseFolder(), 'wayfinder.wasm'), '--target', 'web'],
    ...['--out-dir', folder, '--out-name', 'core'],
    // Otherwise bundlers find a URL to the binary, and ship it beside the inlined copy.
    '--omit-default-module-path',
  ]);
}

/** The functions of Rust's own library that a failed check calls. */
const PANICS =
  /^(core|alloc)\[\w+\]::(panicking::|.*(_fail|_failed|handle_error|capacity_overflow)$)/;

/**
 * A panic traps, and its message goes nowhere. So each traps at once, and wasm-opt can drop the code
 * that gathers the message at every bounds check.
 * @param {string} source
 * @param {string} target
 */
async function trapAtPanics(source, target) {
  const { default: binaryen } = await import('binaryen');
  const module = binaryen.readBinary(readFileSync(source));
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    // @ts-expect-error Binaryen's declarations leave `Function` out.
    const { getName, setBody } = binaryen.Function;
    if (PANICS.test(getName(func))) setBody(func, module.unreachable());
  }
  binaryen.setDebugInfo(true);
  writeFileSync(target, module.emitBinary());
  module.dispose();
}

/**
 * @param {string} folder
 * @returns {Promise<Buffer<ArrayBuffer>>}
 */
async function optimise(folder) {
  announce('Optimising it with wasm-opt');
  const optimised = join(folder, 'optimised.wasm');
  await trapAtPanics(join(folder, 'core_bg.wasm'), optimised);
  // Function names make a profile readable, and the binary larger.
  const names = process.env.WAYFINDER_PROFILE ? ['--debuginfo'] : [];
  runPackage('binaryen', 'wasm-opt', [
    ...[optimised, '-O3', '--strip-producers', '--output', optimised, ...names],
    // The copies of a generic function then lie close enough together for gzip to notice.
    '--reorder-functions-by-name',
    // A search loop runs a few percent faster as a function of its own.
    '--one-caller-inline-max-function-size=40',
    ...FEATURES.map((feature) => `--enable-${feature}`),
  ]);
  return readFileSync(optimised);
}

/**
 * @param {string} name
 * @param {boolean} isQuick Skips wasm-opt, which takes as long as the compiler.
 */
export async function buildWasm(name, isQuick) {
  const scratch = join(ROOT, 'target', 'bindings', name);
  const output = join(ROOT, 'js', 'generated', name);
  compile(name, scratch);
  const binary = isQuick ? readFileSync(join(scratch, 'core_bg.wasm')) : await optimise(scratch);

  mkdirSync(output, { recursive: true });
  for (const file of ['core.js', 'core.d.ts'])
    copyFileSync(join(scratch, file), join(output, file));
  writeFileSync(join(output, 'binary.ts'), inlineModule(binary));

  const glue = await import(pathToFileURL(join(output, 'core.js')).href);
  glue.initSync({ module: binary });
  const constants = `export const constants = ${JSON.stringify(glue.constants())} as const;\n`;
  writeFileSync(join(output, 'constants.ts'), constants);
}
