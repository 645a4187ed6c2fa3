// The pages of the manual, and the examples on them.
//
// A comment `// → text` gives a line that an example must print. A block whose first line is
// `// name.js` or `<!-- name.tmx -->` is a file that the page's other examples use.

import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { project, ROOT } from './consumer.js';

export const HOSTS = join(ROOT, 'tests', 'hosts', 'node_modules');

/** What the examples may import beside the package. */
const PEERS = [
  ...['@dimforge', 'easystarjs', 'pathfinding', 'recast-navigation', 'three'].map((name) => [
    name,
    join(ROOT, 'node_modules'),
  ]),
  ...['@babel', '@babylonjs', 'babel-jest', 'phaser', 'pixi.js'].map((name) => [name, HOSTS]),
];

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

export function captures(text, pattern) {
  return [...text.matchAll(pattern)].map((match) => match[1]);
}

export function linesPrintedBy(example) {
  return captures(example, /\/\/ → (.*)/g);
}

export function readPage(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const blocks = captures(text, /^```(?:js|xml|html)\n(.*?)^```/gms);
  const fileName = (block) => block.match(/^(?:\/\/|<!--) (\S+\.\w+)(?: -->)?\n/)?.[1];
  const files = Object.fromEntries(
    blocks.filter(fileName).map((block) => [fileName(block), block]),
  );
  return { text, files, examples: blocks.filter((block) => !fileName(block)) };
}

/** A folder with these files, from which the package and its peers can be imported. */
export function projectWithPeers(files) {
  const folder = project(files);
  mkdirSync(join(folder, 'node_modules'));
  for (const [name, home] of PEERS)
    symlinkSync(join(home, name), join(folder, 'node_modules', name), 'junction');
  return folder;
}
