// The starter's game. The tests build it, type-check it and play it.

const MAIN = `import { Application } from '@tickwork/app';
import { AmbientLight, createFullscreenViewport, DirectionalLight, PerspectiveCamera, Shadows } from '@tickwork/scene';
import { Game } from './game';
import { addHud } from './hud';
import { Steering } from './steering';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = addHud('Roll with the arrow keys or WASD, or drag.');
status.value = 'Loading…';

// WebGPU where the browser has it, WebGL2 elsewhere. The picture follows the canvas's size.
const app = new Application({ canvas, renderer: 'auto' });
await app.initialize().catch((error: Error) => {
  status.value = error.message;
  throw error;
});

app.scene.add(new AmbientLight({ color: '#dbe7ff', groundColor: '#4a4238', intensity: 0.5 }));
app.scene.add(new DirectionalLight({ color: '#fff4e0', intensity: 2.5 })).lookAt(-2, -4, -3);
app.scene.shadows = new Shadows({ distance: 32, cascades: 1 });

const camera = app.scene.add(new PerspectiveCamera());
app.views.push(createFullscreenViewport(camera, { clearColor: '#1d2433' }));

const steering = app.systems.add(new Steering(canvas));
const game = app.systems.add(new Game(app.scene, steering));
game.onScore.add((score) => {
  status.value = \`Coins: \${score}\`;
});

// The ball moves 60 times a second. Tracking it draws it smoothly on a display of any rate.
app.poses.track(game.ball);
const drawn = [0, 0, 0];
app.on('update', () => {
  const [x, , z] = app.poses.getDrawnPosition(game.ball, drawn);
  camera.setPosition(x * 0.5, 11, z * 0.5 + 14).lookAt(x * 0.5, 0, z * 0.5 + 1);
});

app.start();
status.value = 'Coins: 0';
`;

const GAME = `import { Signal, type System, type TimeState } from '@tickwork/core';
import { createBox, createCylinder, createSphere, Mesh, PbrMaterial, SceneNode } from '@tickwork/scene';
import type { Steering } from './steering';

// Metres and seconds.
const FLOOR_SIZE = 12;
const BALL_RADIUS = 0.5;
const ACCELERATION = 24;
const DRAG = 3;
const COIN_COUNT = 8;
const COIN_REACH = 0.9;

/** A ball that collects coins. As a system, it has its methods called by the application. */
export class Game implements System {
  readonly onScore = new Signal<[score: number]>();
  readonly ball = new Mesh(createSphere({ radius: BALL_RADIUS }), new PbrMaterial({ color: '#ff5a4d', roughness: 0.35 }));

  readonly #coins = new SceneNode();
  readonly #steering: Steering;
  readonly #velocity = { x: 0, z: 0 };
  #score = 0;

  constructor(level: SceneNode, steering: Steering) {
    this.#steering = steering;
    const floor = createBox({ width: FLOOR_SIZE, height: 0.5, depth: FLOOR_SIZE });
    level.add(new Mesh(floor, new PbrMaterial({ color: '#4f7f78', roughness: 0.9 }))).y = -0.25;
    level.add(this.ball).y = BALL_RADIUS;
    level.add(this.#coins);
    this.#spawnCoins();
  }

  /** The rules go here: each step is equally long, so the game plays the same on every machine. */
  fixedUpdate({ fixedDeltaTime }: TimeState): void {
    const edge = FLOOR_SIZE / 2 - BALL_RADIUS;
    for (const axis of ['x', 'z'] as const) {
      this.#velocity[axis] += (this.#steering[axis] * ACCELERATION - this.#velocity[axis] * DRAG) * fixedDeltaTime;
      const position = this.ball[axis] + this.#velocity[axis] * fixedDeltaTime;
      if (Math.abs(position) > edge) this.#velocity[axis] *= -0.6;
      else this.ball[axis] = position;
    }

    for (const coin of this.#coins.children) {
      if (Math.hypot(coin.x - this.ball.x, coin.z - this.ball.z) > COIN_REACH) continue;
      // There is nothing to dispose: the last coin to go takes the shape and the material with it.
      coin.removeFromParent();
      this.onScore.dispatch(++this.#score);
    }
    if (this.#coins.children.length === 0) this.#spawnCoins();
  }

  /** What is only for the eye goes here, once for each frame that is drawn. */
  update({ renderTime }: TimeState): void {
    for (const coin of this.#coins.children) coin.setEuler(Math.PI / 2, renderTime * 2 + coin.x, 0, 'YXZ');
  }

  #spawnCoins(): void {
    // Meshes that share a shape and a material are drawn in one call.
    const shape = createCylinder({ radius: 0.4, height: 0.12 });
    const gold = new PbrMaterial({ color: '#ffc93c', metallic: 0.3, roughness: 0.4 });
    const ringRadius = (this.#score / COIN_COUNT) % 2 === 0 ? 4.5 : 2.5;
    for (let index = 0; index < COIN_COUNT; index++) {
      const angle = (index / COIN_COUNT) * 2 * Math.PI;
      const coin = this.#coins.add(new Mesh(shape, gold));
      coin.setPosition(Math.cos(angle) * ringRadius, 0.6, Math.sin(angle) * ringRadius);
    }
  }
}
`;

const STEERING = `import type { System } from '@tickwork/core';

/** Dragging this many pixels steers fully. */
const FULL_DRAG = 60;

/** Where the player wants to go, at most 1 long: x is to the right and z towards the camera. */
export class Steering implements System {
  x = 0;
  z = 0;

  readonly #keys = new Set<string>();
  readonly #listening = new AbortController();
  #drag: { from: PointerEvent; to: PointerEvent } | null = null;

  constructor(canvas: HTMLCanvasElement) {
    const options = { signal: this.#listening.signal };
    addEventListener('keydown', (event) => this.#keys.add(event.code), options);
    addEventListener('keyup', (event) => this.#keys.delete(event.code), options);
    // A key that is released in another window would stay down.
    addEventListener('blur', () => this.#keys.clear(), options);

    canvas.addEventListener('pointerdown', (event) => (this.#drag = { from: event, to: event }), options);
    addEventListener('pointermove', (event) => this.#drag && (this.#drag.to = event), options);
    addEventListener('pointerup', () => (this.#drag = null), options);
    addEventListener('pointercancel', () => (this.#drag = null), options);
  }

  preFrame(): void {
    let x = this.#held('ArrowRight', 'KeyD') - this.#held('ArrowLeft', 'KeyA');
    let z = this.#held('ArrowDown', 'KeyS') - this.#held('ArrowUp', 'KeyW');
    if (this.#drag) {
      x += (this.#drag.to.clientX - this.#drag.from.clientX) / FULL_DRAG;
      z += (this.#drag.to.clientY - this.#drag.from.clientY) / FULL_DRAG;
    }
    const length = Math.max(1, Math.hypot(x, z));
    this.x = x / length;
    this.z = z / length;
  }

  destroy(): void {
    this.#listening.abort();
  }

  #held(arrow: string, letter: string): number {
    return this.#keys.has(arrow) || this.#keys.has(letter) ? 1 : 0;
  }
}
`;

// Not in index.html, where it would lie over any other program that is put in main.ts.
const HUD = `/** Puts a line of status and a hint over the picture, and returns the status. */
export function addHud(hint: string): HTMLOutputElement {
  const status = document.createElement('output');
  status.style.cssText = 'display: block; font-size: 28px; font-weight: 700';
  const header = document.createElement('header');
  header.style.cssText = 'position: fixed; top: 20px; left: 24px; color: #fff; font: 16px system-ui; pointer-events: none';
  header.append(status, hint);
  document.body.append(header);
  return status;
}
`;

export const SOURCE_FILES: Record<string, string> = {
  'src/main.ts': MAIN,
  'src/game.ts': GAME,
  'src/hud.ts': HUD,
  'src/steering.ts': STEERING,
};
