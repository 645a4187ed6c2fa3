// Lines of a set width on the screen. WebGL's own are always one pixel wide.

import type { Vector3Like } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';

export class WideLines extends LineSegments2 {
  /** Where lines overlap, the one with the higher `order` is on top. */
  constructor(colour: string, pixels: number, order: number) {
    const material: LineMaterial = new LineMaterial({ color: colour, linewidth: pixels });
    material.depthWrite = false;
    super(new LineSegmentsGeometry(), material);
    this.renderOrder = order;
    this.visible = false;
  }

  /** Replaces what is drawn with one line through the points of each path. */
  setPaths(paths: readonly (readonly Vector3Like[])[]): void {
    const positions: number[] = [];
    for (const path of paths) {
      for (let index: number = 1; index < path.length; index++) {
        for (const { x, y, z } of [path[index - 1], path[index]]) positions.push(x, y, z);
      }
    }
    this.visible = positions.length > 0;
    if (!this.visible) return;
    // A geometry cannot grow once it has been drawn.
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry().setPositions(positions);
  }
}
