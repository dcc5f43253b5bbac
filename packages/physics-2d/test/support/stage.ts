import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Scene, SceneNode } from '@tickwork/scene';
import { onTestFinished } from 'vitest';
import { STEP } from '../../../physics/test/support/stage.js';

export { captureLog, expectNear, GRAVITY, STEP, withCode } from '../../../physics/test/support/stage.js';

/** The two usual ways to measure a 2D game. */
export const SPACES = [
  ['metres with Y up', {}],
  ['pixels with Y down', { space: 'screen', unitsPerMeter: 32 }],
];

/** A world and a scene. Its helpers take and give metres with Y up, whatever the world's own units are. */
export async function createStage(options = {}) {
  const world = new PhysicsWorld2D(options);
  await world.initialize();
  const scene = new Scene();
  onTestFinished(() => world.dispose());
  const unit = options.unitsPerMeter ?? 1;
  const up = options.space === 'screen' ? -1 : 1;
  const toWorld = (x, y) => [x * unit, y * unit * up];
  const toMetres = ([x, y]) => [x / unit, (y * up) / unit];
  const place = (x, y) => scene.add(new SceneNode()).setPosition(...toWorld(x, y), 0);
  const box = (x, y, settings = {}, [width, height] = [1, 1]) =>
    world.addBody(place(x, y), { collider: { type: 'box', width: width * unit, height: height * unit }, ...settings });
  const wall = (x, y, size, settings = {}) => box(x, y, { type: 'fixed', ...settings }, size);
  return {
    ...{ world, scene, unit, up, toWorld, toMetres, place, box, wall },
    where: (body) => toMetres(body.node.getWorldPosition()),
    ball: (x, y, settings = {}) => box(x, y, { collider: { type: 'circle', radius: unit / 2 }, ...settings }),
    /** Its top is at y = 0. */
    floor: (settings) => wall(0, -0.5, [100, 1], settings),
    /** Tiles of a metre from rows of text, with their top left corner at a point. */
    tiles(x, y, rows, settings = {}) {
      const cells = [...rows.join('')].map((letter) => letter === '#');
      const collider = { type: 'tiles', cells, columns: rows[0].length, tileWidth: unit, tileHeight: unit };
      return box(x, y, { type: 'fixed', collider, ...settings });
    },
    run(steps, each = (_step) => {}) {
      for (let step = 1; step <= steps; step++) {
        each(step);
        world.step(STEP);
      }
    },
  };
}

export function angleOf({ node }) {
  const [, , z, w] = node.getWorldRotation();
  return 2 * Math.atan(z / w);
}
