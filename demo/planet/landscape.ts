// Makes seas and hills from a seed. They are shaped in space, so they take no notice of the seams.

import type { PlanetTerrainPatch } from '@cranberry-forge/wayfinder/planet';
import { Vector3 } from 'three';

const WAVE_COUNT: number = 28;
const SEA_LEVEL: number = 0.35;
const HILL_LEVEL: number = 0.7;
const HILL_COST: number = 4;

interface Wave {
  direction: Vector3;
  frequency: number;
  phase: number;
}

/** Park and Miller's generator, since `Math.random` takes no seed. */
function seededRandom(seed: number): () => number {
  let state: number = seed;
  return (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function makeWaves(random: () => number): Wave[] {
  return Array.from({ length: WAVE_COUNT }, (_: unknown, index: number): Wave => {
    const direction: Vector3 = new Vector3(random(), random(), random()).subScalar(0.5).normalize();
    return { direction, frequency: 5.5 * 1.05 ** index, phase: 2 * Math.PI * random() };
  });
}

/** Short waves are low, so they only roughen the coasts that the long ones make. */
function heightAt(point: Vector3, waves: Wave[]): number {
  let height: number = 0;
  for (const { direction, frequency, phase } of waves)
    height += (3.5 * Math.sin(frequency * direction.dot(point) + phase)) / frequency;
  return height;
}

export function makeLandscape(centres: readonly Vector3[], seed: number): PlanetTerrainPatch {
  const random: () => number = seededRandom(seed);
  const land: Wave[] = makeWaves(random);
  const hills: Wave[] = makeWaves(random);
  const blocked: boolean[] = centres.map(
    (centre: Vector3): boolean => heightAt(centre, land) < SEA_LEVEL,
  );
  const costs: number[] = centres.map((centre: Vector3): number =>
    heightAt(centre, hills) > HILL_LEVEL ? HILL_COST : 1,
  );
  return { blocked, costs };
}
