// Feeds a canvas's pointer and wheel events to the pointers, and locks the mouse to it.
import type { Signal } from '@tickwork/core';
import { claimPointerEvent, getPointerPosition } from '@tickwork/scene';
import { MOUSE_BUTTONS } from './control-names.js';
import type { Devices } from './devices.js';
import type { PointerReport } from './pointers.js';

/** The bit of each of a pointer event's `button` numbers in its `buttons`. */
const BUTTON_BITS = [1, 4, 2, 8, 16];
/** For each `deltaMode`: pixels, lines and pages. */
const WHEEL_UNITS_PER_NOTCH = [100, 3, 1];
const WHEEL_CONTROLS = ['WheelX', 'WheelY', 'WheelUp', 'WheelDown'];

export function listenToPointers(
  devices: Devices,
  canvas: HTMLCanvasElement,
  onLockChange: Signal<[locked: boolean]>,
  signal: AbortSignal,
): void {
  const { pointers } = devices;
  const document = canvas.ownerDocument;
  const listen = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ): void =>
    canvas.addEventListener(type, (event) => devices.isEnabled && handle(event), {
      signal,
      capture: true,
      passive: false,
    });

  const report = (type: PointerReport['type'], event: PointerEvent): void => {
    const isTouch = event.pointerType === 'touch';
    const { state, surface } = pointers;
    const { x, y } = state.locked ? { x: surface.width / 2, y: surface.height / 2 } : getPointerPosition(event, canvas);
    if (!Number.isFinite(x + y)) return;
    const button = Math.max(event.button, 0);
    const [device, id] = isTouch ? (['touch', event.pointerId] as const) : (['mouse', 0] as const);
    pointers.report({ type, x, y, button, device, id }, (claim) => claimPointerEvent(event, claim));
  };

  listen('pointerdown', (event) => {
    // So that the release is heard outside the canvas too. Only a real pointer can be captured.
    if (event.isTrusted && document.pointerLockElement === null) canvas.setPointerCapture(event.pointerId);
    report('down', event);
  });
  listen('pointermove', (event) => {
    if (pointers.state.locked) pointers.moveMouse(event.movementX, event.movementY);
    // While one button is held, the presses and releases of others come as moves.
    const isChord = event.button >= 0 && event.pointerType !== 'touch' && event.isTrusted;
    report(isChord ? (event.buttons & BUTTON_BITS[event.button] ? 'down' : 'up') : 'move', event);
  });
  listen('pointerup', (event) => {
    // The back and forward buttons would leave the page.
    if (event.button > 2 && devices.wants(MOUSE_BUTTONS[event.button])) event.preventDefault();
    report('up', event);
  });
  listen('pointercancel', (event) => report('cancel', event));
  listen('pointerleave', (event) => event.pointerType !== 'touch' && report('leave', event));
  listen('contextmenu', (event) => {
    const isTouch = (event as PointerEvent).pointerType === 'touch';
    // An open menu swallows the releases.
    if (isTouch || devices.wants('MouseRight')) event.preventDefault();
    else devices.releaseKeysAndPointers();
  });
  listen('wheel', (event) => {
    if (WHEEL_CONTROLS.some((name) => devices.wants(name))) event.preventDefault();
    const units = WHEEL_UNITS_PER_NOTCH[event.deltaMode];
    pointers.turnWheel(event.deltaX / units, -event.deltaY / units);
  });

  const isLocked = (): boolean => (canvas.getRootNode() as Document).pointerLockElement === canvas;
  const noteLock = (): void => {
    if (isLocked() === pointers.state.locked) return;
    pointers.setLocked(isLocked());
    onLockChange.dispatch(isLocked());
  };
  const noteTouch = (event: PointerEvent): void => {
    if (event.pointerType === 'touch') devices.noteDevice('touch');
  };
  document.addEventListener('pointerlockchange', noteLock, { signal });
  document.addEventListener('pointerdown', noteTouch, { signal, capture: true });

  const { touchAction } = canvas.style;
  canvas.style.touchAction = 'none';
  signal.addEventListener('abort', () => {
    canvas.style.touchAction = touchAction;
    if (isLocked()) document.exitPointerLock();
  });
}

/** Resolves to whether the lock was granted. Older browsers answer only with events, and newer ones with both. */
export function requestLock(canvas: HTMLCanvasElement): Promise<boolean> {
  return new Promise((resolve) => {
    const listeners = new AbortController();
    const settle = (isGranted: boolean): void => {
      listeners.abort();
      resolve(isGranted);
    };
    canvas.ownerDocument.addEventListener('pointerlockchange', () => settle(true), listeners);
    canvas.ownerDocument.addEventListener('pointerlockerror', () => settle(false), listeners);
    if (canvas.requestPointerLock) canvas.requestPointerLock()?.catch(() => settle(false));
    else settle(false);
  });
}
