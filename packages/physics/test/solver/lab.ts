import { Scene, SceneNode } from '@tickwork/scene';
import { onTestFinished } from 'vitest';

/**
 * Lets one test run in a world of either dimension. All happens in the XY plane, and all numbers are metres with Y up,
 * whatever the world's own units are.
 */
export function createLabs(World, dimensions, options = {}) {
  const unit = options.unitsPerMeter ?? 1;
  const up = options.space === 'screen' ? -1 : 1;
  const is3D = dimensions === 3;
  const vector = (x, y, z = 0) => [x * unit, y * unit * up, z * unit].slice(0, dimensions);
  const spin = (rate) => (is3D ? [0, 0, rate] : rate * up);
  const shapes = {
    box: (width, height = width, depth = width) => ({
      ...{ type: 'box', width: width * unit, height: height * unit },
      ...(is3D && { depth }),
    }),
    ball: (radius) => ({ type: is3D ? 'sphere' : 'circle', radius: radius * unit }),
    capsule: (radius, height) => ({ type: 'capsule', radius: radius * unit, height: height * unit }),
    /** A box of points. */
    hull: (width, height = width, depth = width) => ({
      type: 'hull',
      points: Array.from({ length: 2 ** dimensions }, (_, corner) =>
        vector(...[width, height, depth].map((size, axis) => (((corner >> axis) & 1) - 0.5) * size)),
      ).flat(),
    }),
  };

  return async function open({ gravity = 9.81, rate = 60, createScene = async (_world) => new Scene() } = {}) {
    const world = new World({ ...options, gravity: vector(0, -gravity) });
    await world.initialize();
    onTestFinished(() => world.dispose());
    const scene = await createScene(world);
    const toMetres = ([x, y]) => [x / unit, (y * up) / unit];
    const turn = (node, angle) => node.setEuler(0, 0, angle * up);
    const add = (x, y, collider, { velocity = [0, 0], spin: turning = 0, angle = 0, ...settings } = {}) => {
      const node = turn(scene.add(new SceneNode()).setPosition(x * unit, y * unit * up, 0), angle);
      return world.addBody(node, {
        collider,
        velocity: vector(...velocity),
        angularVelocity: spin(turning),
        ...settings,
      });
    };
    return {
      ...{ world, scene, unit, up, is3D, vector, spin, turn, add, ...shapes },
      /** Its top is at y = 0. */
      floor: (settings) => add(0, -0.5, shapes.box(400, 1, 10), { type: 'fixed', ...settings }),
      where: (body) => toMetres(body.node.getWorldPosition()),
      velocityOf: (body) => toMetres(body.getVelocity()),
      spinOf: (body) => (is3D ? body.getAngularVelocity()[2] : body.getAngularVelocity() * up),
      hinge: (body, other, settings) =>
        world.addJoint(body, other, {
          type: 'revolute',
          anchor: vector(0, 0),
          ...(is3D && { axis: [0, 0, 1] }),
          ...settings,
        }),
      run(seconds, each = (_step) => {}) {
        for (let step = 1; step <= Math.round(seconds * rate); step++) {
          world.step(1 / rate);
          each(step);
        }
      },
      /** Makes the solver anew from its saved state, as a restore does. */
      reload: () => world.state.load(world.state.save()),
    };
  };
}
