// The imports of the source tree, and the cycles among them.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from '../../../scripts/lib/shell.js';

/** Every source file under a folder of the repository, by its path from there. */
export function readSources(folder) {
  const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter(
      (path) => /\.(rs|ts|js)$/.test(path) && !/(^|\/)(generated|target|node_modules)\//.test(path),
    );
  const read = (path) => readFileSync(join(ROOT, folder, path), 'utf8');
  return Object.fromEntries(paths.sort().map((path) => [path, read(path)]));
}

/** The relative imports of TypeScript or JavaScript files. Types and re-exports count. */
export function scriptImports(files) {
  return Object.entries(files).flatMap(([from, source]) => {
    const code = source.replace(/^\s*(\/\/.*|\/\*[\s\S]*?\*\/)/gm, '');
    return [...code.matchAll(/\b(?:from |import |import\()'(\.[^']*)'/g)].map(([, name]) => {
      const path = posix.join(posix.dirname(from), name);
      return { from, to: path.replace(/\.js$/, posix.extname(from)), name };
    });
  });
}

/** The two entries of one folder that an import joins. A subfolder is one entry. */
function siblings({ from, to }) {
  const [left, right] = [from.split('/'), to.split('/')];
  const depth = left.findIndex((part, index) => part !== right[index]) + 1;
  return [left, right].map(
    (parts) => parts.slice(0, depth).join('/') + (depth < parts.length ? '/' : ''),
  );
}

/** The shortest cycle through each entry that is on one, with an import that makes each step. */
export function findCycles(imports) {
  const graph = new Map();
  for (const edge of imports.filter(({ from, to, isPassage }) => from !== to && !isPassage)) {
    const [from, to] = siblings(edge);
    if (!graph.has(from)) graph.set(from, new Map());
    graph.get(from).set(to, edge);
  }

  const cycles = new Map();
  for (const start of [...graph.keys()].sort()) {
    // Breadth first: a Map's iterator also visits what is added on the way.
    const paths = new Map([[start, [start]]]);
    for (const [node, path] of paths) {
      if (graph.get(node)?.has(start)) {
        const ring = [...path, start];
        const steps = path.map((from, index) => graph.get(from).get(ring[index + 1]));
        const lines = steps.map(({ from, to, name }) => `  ${from} uses ${name} of ${to}`);
        const key = path.toSorted().join();
        if (!cycles.has(key)) cycles.set(key, [ring.join(' → '), ...lines].join('\n'));
        break;
      }
      for (const next of graph.get(node)?.keys() ?? [])
        if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return [...cycles.values()];
}
