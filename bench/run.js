// Usage: npm run bench -- [folder of Moving AI maps] [--only suite]...

import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { plainLevels } from './lib/levels.js';

const SUITES = ['standard', 'jump', 'four', 'prepared', 'scale', 'queries'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true, default: SUITES } },
});
const unknown = values.only.find((name) => !SUITES.includes(name));
if (unknown !== undefined)
  throw new Error(`There is no suite "${unknown}". Try ${SUITES.join(', ')}.`);

// npm runs scripts in the package's root, but a relative path is meant from where it was typed.
const folder = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
const levels = plainLevels(folder);

console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of values.only) {
  const { default: suite } = await import(`./suites/${name}.js`);
  await suite(levels);
}
