// The colour of every cell.

import type { PlanetCell } from '@cranberry-forge/wayfinder/planet';
import { Color, SRGBColorSpace } from 'three';
import { CELLS } from './cells.js';
import type { World } from './world.js';

const SEA: Color = new Color('#3d7ea6');
const WALL: Color = new Color('#22302a');
const HILL_SHADE: number = 0.55;
/** A faint chequer shows the cells, as on the garden's lawn. */
const CHEQUER_SHADE: number = 0.93;
/** In degrees. The blues are left to the sea and the route. */
const HUES: readonly number[] = [42, 275, 105, 12, 160, 335, 65, 305];
const LIGHTNESSES: readonly number[] = [0.68, 0.84, 0.52];

/** When the hues run out, they come round again lighter or darker. */
function islandColour(number: number): Color {
  const hue: number = HUES[number % HUES.length];
  const lightness: number = LIGHTNESSES[Math.floor(number / HUES.length) % LIGHTNESSES.length];
  return new Color().setHSL(hue / 360, 0.62, lightness, SRGBColorSpace);
}

export function colourCells(world: World, islandNumbers: ReadonlyMap<number, number>): Color[] {
  const { costs } = world.planet.terrain();
  return CELLS.map(({ x, z }: PlanetCell, index: number): Color => {
    if (world.walls.has(index)) return WALL;
    const number: number | undefined = islandNumbers.get(index);
    const colour: Color = number === undefined ? SEA.clone() : islandColour(number);
    if (number !== undefined && costs[index] > 1) colour.multiplyScalar(HILL_SHADE);
    return (x + z) % 2 === 0 ? colour : colour.multiplyScalar(CHEQUER_SHADE);
  });
}
