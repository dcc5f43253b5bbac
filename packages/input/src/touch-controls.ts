// An on-screen stick and buttons. They are elements over the canvas, so they need no renderer and CSS can restyle them.
import { type Plugin, type PluginContext, type PluginDependency, SURFACE } from '@tickwork/core';
import { getPointerPosition } from '@tickwork/scene';
import type { InputPlayer } from './actions/player.js';
import { INPUT } from './input.js';

/** What {@link TouchControls} are made with. */
export interface TouchControlsOptions<Buttons extends string, Vectors extends string> {
  /** The vector action of a stick at the bottom left. */
  readonly stick?: Vectors;
  /** Button actions with their labels, from the bottom right corner inwards. */
  readonly buttons?: { readonly [Name in Buttons]?: string };
  /** `touch`, the default, shows them while the last device is a finger, and from the start on a touch screen. */
  readonly show?: 'touch' | 'always';
}

/** In CSS pixels. */
const STICK_RADIUS = 56;
const DEAD_ZONE = 0.12;

const ROUND =
  'position:absolute;box-sizing:border-box;border-radius:50%;border:2px solid var(--tickwork-touch-line,#fff9);' +
  'background:var(--tickwork-touch-fill,#0003);';
const GRABS = 'pointer-events:auto;touch-action:none;';
/** What moves a canvas from where the layout puts it. */
const PLACEMENT = ['zoom', 'translate', 'rotate', 'scale', 'transform', 'transform-origin'];

/** What each overlay was last given, since writing a style costs a layout. */
const placements = /* @__PURE__ */ new WeakMap<HTMLElement, string>();

/** The plugin that lets fingers drive a player's actions, through a stick that follows the thumb, and buttons. */
export class TouchControls<Buttons extends string, Axes extends string, Vectors extends string> implements Plugin {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Names it as a plugin. */
  readonly name: string = 'touch-controls';
  /** It needs the `Input` plugin. */
  readonly dependencies: readonly PluginDependency[] = [{ name: 'input' }];
  /** False hides them whatever the device, as for a menu. */
  visible = true;

  readonly #player: InputPlayer<Buttons, Axes, Vectors>;
  readonly #options: TouchControlsOptions<Buttons, Vectors>;

  constructor(player: InputPlayer<Buttons, Axes, Vectors>, options: NoInfer<TouchControlsOptions<Buttons, Vectors>>) {
    this.#player = player;
    this.#options = options;
    // These change nothing, and refuse an unknown action now instead of at the first touch.
    if (options.stick !== undefined) player.set(options.stick, 0, 0);
    for (const action of Object.keys(options.buttons ?? {})) player.release(action as Buttons);
  }

  /** Called by the application. Without a canvas in a page it does nothing. */
  install(context: PluginContext): void {
    const input = context.require(INPUT);
    const canvas = context.get(SURFACE)?.canvas;
    if (!canvas || !('ownerDocument' in canvas)) return;
    const { stick, buttons = {}, show } = this.#options;
    const root = canvas.ownerDocument.createElement('div');
    root.className = 'tickwork-touch';
    root.style.cssText =
      'position:absolute;display:none;overflow:hidden;pointer-events:none;user-select:none;-webkit-user-select:none;' +
      'color:#fff;font:600 18px system-ui,sans-serif';
    const releases = Object.entries(buttons).map(([action, label], place) =>
      this.#addButton(root, action as Buttons, label as string, place),
    );
    if (stick !== undefined) releases.push(this.#addStick(root, stick));
    root.addEventListener('contextmenu', (event) => event.preventDefault());

    const releaseAll = (): void => {
      for (const release of releases) release();
    };
    let isShown = false;
    const update = (): void => {
      const isWanted = show === 'always' || input.device === 'touch';
      if (isShown !== (isWanted && this.visible && input.enabled)) {
        isShown = !isShown;
        root.style.display = isShown ? '' : 'none';
        releaseAll();
      }
      if (isShown) cover(canvas, root);
    };
    context.addSystem({ name: 'touch controls', update });
    canvas.ownerDocument.defaultView?.addEventListener('blur', releaseAll, { signal: context.signal });
    canvas.ownerDocument.addEventListener('visibilitychange', releaseAll, { signal: context.signal });
    context.scope.track(() => root.remove());
  }

  #addButton(root: HTMLElement, action: Buttons, label: string, place: number): () => void {
    const corner = `right:${24 + place * 84}px;bottom:${place % 2 === 0 ? 56 : 24}px`;
    const button = addPart(
      root,
      'button',
      `${ROUND}${GRABS}width:76px;height:76px;display:grid;place-items:center;${corner}`,
    );
    button.textContent = label;
    button.dataset.action = action;
    return followFinger(button, {
      down: () => {
        button.style.scale = '0.9';
        this.#player.press(action);
      },
      up: () => {
        button.style.scale = '';
        this.#player.release(action);
      },
    });
  }

  #addStick(root: HTMLElement, action: Vectors): () => void {
    const zone = addPart(root, 'zone', `position:absolute;${GRABS}left:0;bottom:0;width:45%;height:60%`);
    const size = STICK_RADIUS * 2;
    const base = addPart(
      zone,
      'stick',
      `${ROUND}pointer-events:none;left:32px;bottom:32px;width:${size}px;height:${size}px`,
    );
    const knob = addPart(base, 'knob', `${ROUND}inset:26%;background:var(--tickwork-touch-line,#fff9)`);
    let [startX, startY] = [0, 0];
    return followFinger(zone, {
      down: ({ x, y }) => {
        [startX, startY] = [x, y];
        base.style.translate = `${x - base.offsetLeft - STICK_RADIUS}px ${y - base.offsetTop - STICK_RADIUS}px`;
      },
      move: ({ x, y }) => {
        const [right, down] = [(x - startX) / STICK_RADIUS, (y - startY) / STICK_RADIUS];
        const length = Math.hypot(right, down);
        const reach = STICK_RADIUS / Math.max(length, 1);
        const gain = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
        knob.style.translate = `${right * reach}px ${down * reach}px`;
        this.#player.set(action, right * gain, -down * gain);
      },
      up: () => {
        base.style.translate = knob.style.translate = '';
        this.#player.set(action, 0, 0);
      },
    });
  }
}

function addPart(parent: HTMLElement, name: string, style: string): HTMLElement {
  const part = parent.appendChild(parent.ownerDocument.createElement('div'));
  part.className = `tickwork-touch-${name}`;
  part.style.cssText = style;
  return part;
}

/** As the canvas's next sibling it has the same offset parent, so it scrolls and goes full screen with it. */
function cover(canvas: HTMLCanvasElement, root: HTMLElement): void {
  if (root.parentNode !== canvas.parentNode) canvas.after(root);
  const style = getComputedStyle(canvas);
  const wanted: Record<string, string> = {
    position: style.position === 'fixed' ? 'fixed' : 'absolute',
    left: `${canvas.offsetLeft}px`,
    top: `${canvas.offsetTop}px`,
    width: `${canvas.offsetWidth}px`,
    height: `${canvas.offsetHeight}px`,
  };
  for (const name of PLACEMENT) wanted[name] = style.getPropertyValue(name);
  const placement = Object.values(wanted).join();
  if (placements.get(root) === placement) return;
  placements.set(root, placement);
  for (const [name, value] of Object.entries(wanted)) root.style.setProperty(name, value);
  // The controls turn and move with the canvas, but a thumb is no larger for a picture that is scaled up.
  const { a, b } = new DOMMatrix(style.transform);
  const scale = Math.hypot(a, b) * Math.abs(Number.parseFloat(style.scale) || 1) * (Number(style.zoom) || 1);
  for (const part of root.children) (part as HTMLElement).style.zoom = `${1 / scale}`;
}

interface FingerHandlers {
  down(point: { x: number; y: number }): void;
  move?(point: { x: number; y: number }): void;
  up(): void;
}

/** Follows one finger at a time. Returns a function that lets go of it. */
function followFinger(element: HTMLElement, handlers: FingerHandlers): () => void {
  let finger: number | null = null;
  const letGo = (): void => {
    if (finger !== null) handlers.up();
    finger = null;
  };
  element.onpointerdown = (event) => {
    if (finger !== null) return;
    finger = event.pointerId;
    if (event.isTrusted) element.setPointerCapture(finger);
    handlers.down(getPointerPosition(event, element));
  };
  element.onpointermove = (event) => event.pointerId === finger && handlers.move?.(getPointerPosition(event, element));
  element.onpointerup = element.onpointercancel = (event) => event.pointerId === finger && letGo();
  return letGo;
}
