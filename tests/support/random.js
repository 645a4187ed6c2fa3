/**
 * A seeded source of numbers: a Weyl sequence through an integer hash.
 * @param {number} seed
 */
export function seeded(seed) {
  let state = Math.imul(seed, 0x2545f491);
  const fraction = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(fraction() * count);
  return {
    fraction,
    below,
    between: (least, most) => least + below(most - least + 1),
    chance: (probability) => fraction() < probability,
    pick: (choices) => choices[below(choices.length)],
  };
}
