// A pointer for the keyboard: a ring on the board, which the arrows move.

export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

/** To the right, and down. */
export const ARROWS: Readonly<Record<string, { x: number; y: number }>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** As a share of the board's width. */
const STEP: number = 1 / 64;

export class Cursor {
  readonly #surface: HTMLElement;
  #across: number = 0.5;
  #down: number = 0.5;

  constructor(surface: HTMLElement) {
    this.#surface = surface;
  }

  get point(): ScreenPoint {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    return { clientX: left + this.#across * width, clientY: top + this.#down * height };
  }

  /** Takes an arrow key, and says whether it was one. */
  move(event: KeyboardEvent): boolean {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return false;
    event.preventDefault();
    const { clientWidth, clientHeight, parentElement } = this.#surface;
    const inside = (share: number): number => Math.max(0.005, Math.min(0.995, share));
    this.#across = inside(this.#across + ARROWS[event.key].x * STEP);
    this.#down = inside(this.#down + (ARROWS[event.key].y * STEP * clientWidth) / clientHeight);
    parentElement?.style.setProperty('--across', `${100 * this.#across}%`);
    parentElement?.style.setProperty('--down', `${100 * this.#down}%`);
    return true;
  }
}

export function isUseKey({ key }: KeyboardEvent): boolean {
  return key === ' ' || key === 'Enter';
}
