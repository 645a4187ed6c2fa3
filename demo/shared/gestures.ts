// Tells a click from a drag, on a surface where a drag may also turn the camera.

import { Cursor, isUseKey, type ScreenPoint } from './cursor.js';

export interface GestureHandlers {
  /** A press that stayed in place, or Space, which clicks where the keyboard's cursor is. */
  click(point: ScreenPoint): void;
  /** The next stretch of a drag, as points so close together that a quick one leaves no gaps. */
  drag?(points: ScreenPoint[]): void;
}

/** A finger never lifts from quite where it landed. */
const CLICK_SLACK_PIXELS: number = 6;
const DRAG_STEP_PIXELS: number = 3;

function distanceBetween(from: ScreenPoint, to: ScreenPoint): number {
  return Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);
}

function pointsAlong(from: ScreenPoint, to: ScreenPoint): ScreenPoint[] {
  const steps: number = Math.max(1, Math.ceil(distanceBetween(from, to) / DRAG_STEP_PIXELS));
  return Array.from(
    { length: steps + 1 },
    (_: unknown, step: number): ScreenPoint => ({
      clientX: from.clientX + ((to.clientX - from.clientX) * step) / steps,
      clientY: from.clientY + ((to.clientY - from.clientY) * step) / steps,
    }),
  );
}

/** The arrows move the cursor, or with Shift are the camera's. They are all the camera's if they `'turn'`. */
export function onGesture(
  surface: HTMLElement,
  arrows: 'aim' | 'turn',
  handlers: GestureHandlers,
): void {
  const cursor: Cursor = new Cursor(surface);
  let press: { last: PointerEvent; isDrag: boolean } | undefined;

  surface.addEventListener('pointerdown', (event: PointerEvent): void => {
    // A second finger or another button is meant for the camera, and ends the gesture.
    press = event.isPrimary && event.button === 0 ? { last: event, isDrag: false } : undefined;
    if (press !== undefined) surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener('pointermove', (event: PointerEvent): void => {
    if (press?.last.pointerId !== event.pointerId) return;
    press.isDrag ||= distanceBetween(press.last, event) > CLICK_SLACK_PIXELS;
    if (!press.isDrag) return;
    handlers.drag?.(pointsAlong(press.last, event));
    press.last = event;
  });
  surface.addEventListener('pointerup', (event: PointerEvent): void => {
    if (press?.last.pointerId === event.pointerId && !press.isDrag) handlers.click(press.last);
    press = undefined;
  });
  surface.addEventListener('pointercancel', (): void => {
    press = undefined;
  });
  surface.addEventListener(
    'keydown',
    (event: KeyboardEvent): void => {
      if (arrows === 'aim' && !event.shiftKey) cursor.move(event);
      if (!isUseKey(event)) return;
      event.preventDefault();
      handlers.click(cursor.point);
    },
    { capture: true },
  );
}
