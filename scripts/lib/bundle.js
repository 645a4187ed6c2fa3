// From js/ to dist/: one module and one declaration file for each entry point.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { build } from 'esbuild';
import { announce, fail, ROOT, runPackage } from './shell.js';

/** For each file in dist/, its folder in js/. */
const ENTRIES = {
  index: 'grid',
  'grid-graph': 'grid-graph',
  tilemap: 'tilemap',
  planet: 'planet',
  navmesh: 'navmesh',
};

const DECLARATIONS = join(ROOT, 'target', 'declarations');

/**
 * Rolls an entry's declarations into one file, without the glue's types, which need the DOM. Also
 * writes the API report that a test compares with the one checked in.
 * @param {string} name
 * @param {string} folder
 */
function rollUp(name, folder) {
  const reports = join(ROOT, 'target', 'api');
  mkdirSync(reports, { recursive: true });
  const silent = { logLevel: ExtractorLogLevel.None };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(ROOT, 'package.json'),
    configObject: {
      projectFolder: ROOT,
      newlineKind: 'lf',
      mainEntryPointFilePath: join(DECLARATIONS, folder, 'index.d.ts'),
      compiler: { tsconfigFilePath: join(ROOT, 'tsconfig.json') },
      dtsRollup: { enabled: true, untrimmedFilePath: join(ROOT, 'dist', `${name}.d.ts`) },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: name,
        reportFolder: reports,
        reportTempFolder: join(reports, 'scratch'),
      },
      messages: {
        extractorMessageReporting: { default: silent },
        tsdocMessageReporting: { default: silent },
      },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => {
      message.handled = message.logLevel !== ExtractorLogLevel.Error;
    },
  });
  if (!succeeded) fail(`The declarations of ${name} could not be rolled up.`);

  // Entries that share a class each declare it. With this marker, the copies would not be one type.
  const file = join(ROOT, 'dist', `${name}.d.ts`);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^ *#private;\n/gm, ''));
}

/** @param {string[]} binaries */
export async function bundle(binaries) {
  announce('Checking and bundling the TypeScript');
  for (const folder of [join(ROOT, 'dist'), DECLARATIONS])
    rmSync(folder, { recursive: true, force: true });

  runPackage('typescript', 'tsc', []);
  for (const binary of binaries) {
    const types = join('generated', binary, 'core.d.ts');
    copyFileSync(join(ROOT, 'js', types), join(DECLARATIONS, types));
  }

  await build({
    absWorkingDir: ROOT,
    entryPoints: Object.entries(ENTRIES).map(([out, folder]) => ({
      in: `js/${folder}/index.ts`,
      out,
    })),
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    inject: ['js/runtime/text-decoder.ts'],
  });
  for (const [name, folder] of Object.entries(ENTRIES)) rollUp(name, folder);
}
