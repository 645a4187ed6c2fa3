// A seeded road network: junctions on a shaken lattice, with some streets missing and some one-way.

/** Seconds for each unit of length: motorways, main roads and streets. */
const PACES = [1, 1.4, 2.2];

/**
 * @param {{ fraction(): number, chance(odds: number): boolean }} random
 * @param {number} count About how many nodes.
 * @param {boolean} [isTimed] Costs are travel times, and not lengths.
 */
export function roadNetwork(random, count, isTimed = false) {
  const columns = Math.round(Math.sqrt(count * 1.25));
  const total = columns * Math.round(count / columns);
  const positions = new Float64Array(3 * total);
  for (let node = 0; node < total; node++) {
    positions[3 * node] = 100 * ((node % columns) + 0.7 * random.fraction());
    positions[3 * node + 2] = 100 * (Math.floor(node / columns) + 0.7 * random.fraction());
  }
  const edges = [];
  function join(from, to, line) {
    const kind = line % 32 === 0 ? 0 : line % 8 === 0 ? 1 : 2;
    if (kind === 2 && random.chance(0.25)) return;
    const twoWay = kind < 2 || random.chance(0.9);
    const [x, z] = [0, 2].map((axis) => positions[3 * from + axis] - positions[3 * to + axis]);
    const cost = Math.sqrt(x * x + z * z) * (isTimed ? PACES[kind] : 1);
    const [start, end] = random.chance(0.5) ? [from, to] : [to, from];
    edges.push({ from: start, to: end, cost, twoWay, kind });
  }
  for (let node = 0; node < total; node++) {
    if ((node + 1) % columns !== 0) join(node, node + 1, Math.floor(node / columns));
    if (node + columns < total) join(node, node + columns, node % columns);
  }
  return { positions, edges };
}
