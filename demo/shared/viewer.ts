// A three.js scene on a canvas, with a camera that orbits it. It is drawn only when it changes.

import {
  MOUSE,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Scene,
  TOUCH,
  Vector2,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { ARROWS, type ScreenPoint } from './cursor.js';

/** More than this costs a phone's battery, and shows nothing new. */
const HIGHEST_PIXEL_RATIO: number = 2;
const RADIANS_PER_KEY: number = 0.05;

export class Viewer {
  readonly scene: Scene = new Scene();
  readonly camera: PerspectiveCamera = new PerspectiveCamera(30, 1, 0.1, 100);
  readonly canvas: HTMLCanvasElement;
  readonly controls: OrbitControls;
  readonly #renderer: WebGLRenderer;
  #isFrameRequested: boolean = false;

  /** Without WebGL, this puts a message in the canvas's place and returns `null`. */
  static open(canvas: HTMLCanvasElement): Viewer | null {
    const context: WebGL2RenderingContext | null = canvas.getContext('webgl2');
    if (context !== null) return new Viewer(canvas, context);

    const message: HTMLElement = document.createElement('p');
    message.setAttribute('role', 'alert');
    message.textContent =
      'This page draws with WebGL 2, which this browser lacks or has turned off. ' +
      'Wayfinder itself does not need it: try the garden or the crowd.';
    canvas.replaceWith(message);
    return null;
  }

  private constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.canvas = canvas;
    this.#renderer = new WebGLRenderer({ canvas, context });
    // The page's own background shows through.
    this.#renderer.setClearAlpha(0);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.enablePan = false;
    this.controls.mouseButtons.RIGHT = MOUSE.ROTATE;
    this.controls.touches.TWO = TOUCH.DOLLY_ROTATE;

    this.controls.addEventListener('change', (): void => this.requestFrame());
    canvas.addEventListener('webglcontextrestored', (): void => this.requestFrame());
    canvas.addEventListener('keydown', (event: KeyboardEvent): void => this.#turnByKey(event));
    new ResizeObserver((): void => this.#resize()).observe(canvas);
  }

  /** Frees a plain drag for a tool, or takes it back. Two fingers and the right button still turn. */
  setDragTurns(turns: boolean): void {
    this.controls.mouseButtons.LEFT = turns ? MOUSE.ROTATE : null;
    this.controls.touches.ONE = turns ? TOUCH.ROTATE : null;
  }

  /** Call after changing the scene. Any number of calls before the next frame draw it once. */
  requestFrame(): void {
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    requestAnimationFrame((): void => {
      this.#isFrameRequested = false;
      this.#renderer.render(this.scene, this.camera);
    });
  }

  /** The ray from the camera through a pointer event, or any other point on the screen. */
  rayThrough({ clientX, clientY }: ScreenPoint): Ray {
    const box: DOMRect = this.canvas.getBoundingClientRect();
    const across: number = (clientX - box.left) / box.width;
    const down: number = (clientY - box.top) / box.height;
    const raycaster: Raycaster = new Raycaster();
    // The camera may have moved since the last frame.
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(new Vector2(2 * across - 1, 1 - 2 * down), this.camera);
    return raycaster.ray;
  }

  #turnByKey(event: KeyboardEvent): void {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    // The camera goes against the arrow, so the scene goes with it, as it does with a drag.
    this.controls.rotateLeft(ARROWS[event.key].x * RADIANS_PER_KEY);
    this.controls.rotateUp(ARROWS[event.key].y * RADIANS_PER_KEY);
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, HIGHEST_PIXEL_RATIO));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    // Resizing clears the canvas, so waiting for the next frame would flicker.
    this.#renderer.render(this.scene, this.camera);
  }
}
