// Feeds the page's key events to the controls, and leaves to the page those that are meant for it.
import { isKey } from './control-names.js';
import type { Devices } from './devices.js';

const CLICKED_INPUTS = /^(button|checkbox|color|file|image|reset|submit)$/;
const STEPPED_INPUTS = /^(radio|range)$/;

/** Whether the focused element has its own use for a key. A slider needs the arrows, but not W. */
function isForElement(event: KeyboardEvent): boolean {
  // The target alone would be the host of a shadow tree.
  const element = event.composedPath()[0] as Partial<HTMLInputElement>;
  const { localName = '', type = '' } = element;
  const isInput = localName === 'input';
  if (isInput && STEPPED_INPUTS.test(type)) return /^(Arrow|Page|Home|End|Tab)/.test(event.code);
  if (/^(button|a|summary)$/.test(localName) || (isInput && CLICKED_INPUTS.test(type))) {
    return /^(Space|(Numpad)?Enter|Tab)$/.test(event.code);
  }
  return /^(input|textarea|select)$/.test(localName) || element.isContentEditable === true;
}

export function listenToKeyboard(devices: Devices, page: Window, target: EventTarget, signal: AbortSignal): void {
  const { controls } = devices;
  const isBoundPair = (key: string): boolean => controls.isBound(`${key}Left`) || controls.isBound(`${key}Right`);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { code } = event;
    if (!devices.isEnabled || !isKey(code) || event.isComposing || isForElement(event)) return;
    const modifiers = { Control: event.ctrlKey, Alt: event.altKey, Meta: event.metaKey };
    const isShortcut = Object.entries(modifiers).some(
      ([key, isHeld]) => isHeld && !code.startsWith(key) && !isBoundPair(key),
    );
    if (isShortcut) return;
    if (devices.wants(code)) event.preventDefault();
    if (!event.repeat) controls.get(code).write(1);
  };
  const onKeyUp = ({ code }: KeyboardEvent): void => {
    // macOS reports no release of a key while Command is held.
    if (code?.startsWith('Meta')) controls.release(isKey);
    else if (isKey(code)) controls.get(code).write(0);
  };
  const releaseAll = (): void => devices.releaseKeysAndPointers();

  // Capturing hears a press before a handler of the game's resumes it, and a release whatever has the focus by then.
  target.addEventListener('keydown', onKeyDown as EventListener, { signal, capture: true });
  page.addEventListener('keyup', onKeyUp, { signal, capture: true });
  page.addEventListener('blur', releaseAll, { signal });
  page.document.addEventListener('visibilitychange', releaseAll, { signal });
}
