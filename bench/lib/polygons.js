// Level polygons, put into the forms that other navmesh libraries need.

/** @typedef {{ vertices: number[], polygons: number[][] }} Polygons */

/**
 * Positive if three vertices run anticlockwise from above, and 0 if they are in line.
 * @param {number[]} vertices
 * @param {number[]} corners
 */
function turnOf(vertices, corners) {
  const [first, second, third] = corners.map((index) => ({
    x: vertices[3 * index],
    z: vertices[3 * index + 2],
  }));
  return (second.z - first.z) * (third.x - first.x) - (second.x - first.x) * (third.z - first.z);
}

/**
 * Twice a ring's area, which is negative if it runs clockwise from above.
 * @param {number[]} vertices
 * @param {number[]} ring
 */
function windingOf(vertices, ring) {
  let sum = 0;
  for (let index = 2; index < ring.length; index++)
    sum += turnOf(vertices, [ring[0], ring[index - 1], ring[index]]);
  return sum;
}

/**
 * Winds every polygon anticlockwise from above, since the peers take no other way.
 * @param {Polygons} geometry
 * @returns {Polygons}
 */
export function facingUp({ vertices, polygons }) {
  const wound = polygons.map((ring) => (windingOf(vertices, ring) < 0 ? ring.toReversed() : ring));
  return { vertices, polygons: wound };
}

/**
 * Flat triangle indices. It clips ears, since a fan over corners in line has triangles without area.
 * @param {Polygons} geometry Facing up.
 * @returns {number[]}
 */
export function triangulate({ vertices, polygons }) {
  const indices = [];
  for (const polygon of polygons) {
    const ring = [...polygon];
    const earAt = (/** @type {number} */ index) => [
      ring.at(index - 1),
      ring[index],
      ring[(index + 1) % ring.length],
    ];
    while (ring.length > 3) {
      const tip = ring.findIndex((_, index) => {
        const leavesArea = windingOf(vertices, ring.toSpliced(index, 1)) > 0;
        return leavesArea && turnOf(vertices, earAt(index)) > 0;
      });
      if (tip < 0) throw new Error(`The polygon ${polygon} has no area.`);
      indices.push(...earAt(tip));
      ring.splice(tip, 1);
    }
    indices.push(...ring);
  }
  return indices;
}

/**
 * Gives each rectangle a corner wherever another's touches it, since the peers join only whole edges.
 * @param {number[][]} rectangles Flat corners, at whole numbers of x and z.
 * @returns {Polygons}
 */
export function withoutTJunctions(rectangles) {
  const vertices = [];
  /** @type {Map<string, number>} */
  const indexAt = new Map();
  const outlines = rectangles.map((numbers) =>
    [0, 3, 6, 9].map((offset) => ({ x: numbers[offset], z: numbers[offset + 2] })),
  );
  for (const { x, z } of outlines.flat()) {
    if (indexAt.has(`${x},${z}`)) continue;
    indexAt.set(`${x},${z}`, indexAt.size);
    vertices.push(x, 0, z);
  }

  const polygons = outlines.map((corners) => {
    const ring = [];
    let { x, z } = corners.at(-1);
    for (const corner of corners) {
      while (x !== corner.x || z !== corner.z) {
        x += Math.sign(corner.x - x);
        z += Math.sign(corner.z - z);
        if (indexAt.has(`${x},${z}`)) ring.push(indexAt.get(`${x},${z}`));
      }
    }
    return ring;
  });
  return { vertices, polygons };
}
