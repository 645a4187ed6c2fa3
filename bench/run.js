// Usage: npm run bench -- [folder of Moving AI maps] [--navmesh aurora.json] [--levels folder]
//   [--only suite]...

import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { plainLevels } from './lib/levels.js';

const SUITES = [
  'standard',
  'jump',
  'four',
  'prepared',
  'hierarchy',
  'goals',
  'colony',
  'rules',
  'sight',
  'scale',
  'queries',
  'maps',
  'tilemap',
  'navmesh',
  'navmesh-costs',
  'navmesh-islands',
  'navmesh-scale',
  'navmesh-following',
  'crowd',
  'bake',
  'obstacles',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', multiple: true, default: SUITES },
    navmesh: { type: 'string' },
    levels: { type: 'string' },
  },
});
const unknown = values.only.find((name) => !SUITES.includes(name));
if (unknown !== undefined)
  throw new Error(`There is no suite "${unknown}". Try ${SUITES.join(', ')}.`);

// npm runs scripts in the package's root, but a relative path is meant from where it was typed.
const typedIn = process.env.INIT_CWD ?? '.';
const folder = positionals[0] && resolve(typedIn, positionals[0]);
const meshFile = values.navmesh && resolve(typedIn, values.navmesh);
const levelFolder = values.levels && resolve(typedIn, values.levels);

if (values.only.length === 1) {
  const { default: suite } = await import(`./suites/${values.only[0]}.js`);
  await suite(plainLevels(folder), { meshFile, levelFolder });
} else {
  console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0].model}`);
  // A process for each suite, so that one's garbage is not collected on another's time.
  for (const name of values.only) {
    const parameters = [
      fileURLToPath(import.meta.url),
      ...(folder ? [folder] : []),
      ...(meshFile ? ['--navmesh', meshFile] : []),
      ...(levelFolder ? ['--levels', levelFolder] : []),
      '--only',
      name,
    ];
    execFileSync(process.execPath, parameters, { stdio: 'inherit' });
  }
}
