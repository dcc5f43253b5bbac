import { Scene, SceneNode } from '@tickwork/scene';
import { writeSineCosine } from '@tickwork/scene/internal';
import fc from 'fast-check';
import { Euler, Matrix4, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { between, expectClose, expectSameRotation, place, placements, placeTwin, SEEDED, vectors } from './support.js';

const check = (...parts) => fc.assert(fc.property(...parts), SEEDED);
const chainOf = (list) =>
  list.reduce((parent, placement) => parent.add(place(new SceneNode(), placement)), new Scene());
const chains = fc.array(placements, { minLength: 1, maxLength: 4 });

test('what is set reads back exactly, also after moves between scenes', () => {
  const node = new SceneNode().setPosition(0.1, 1e-300, 1e15 + 1).setRotation(0.1, 0.2, 0.3, 2);
  node.setScale(1 / 3).z = 0.7;
  new Scene().add(new Scene().add(node)).removeFromParent();
  expect([node.getPosition(), node.getRotation(), node.getScale()]).toEqual([
    [0.1, 1e-300, 0.7],
    [0.1, 0.2, 0.3, 2],
    [1 / 3, 1 / 3, 1 / 3],
  ]);
});

test.each(['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'])('Euler angles in the order %s agree with three.js', (order) => {
  check(vectors(10), (angles) => {
    const expected = new Quaternion().setFromEuler(new Euler(...angles, order)).toArray();
    expectClose(new SceneNode().setEuler(...angles, order).getRotation(), expected, 1e-15);
  });
});

test('translate and rotate agree with three.js', () => {
  check(placements, vectors(5), vectors(5), (placement, [x, y, z], angles) => {
    const node = place(new SceneNode(), placement).translate(x, y, z);
    const twin = placeTwin(new PerspectiveCamera(), placement).translateX(x).translateY(y).translateZ(z);
    twin.rotateX(angles[0]).rotateY(angles[1]).rotateZ(angles[2]).updateMatrix();
    expectClose(node.rotate(...angles).getMatrix(), twin.matrix.elements);
  });
});

describe('lookAt', () => {
  test('agrees with a camera of three.js, under a turned parent and with any up', () => {
    check(placements, vectors(9), vectors(1), (placement, target, up) => {
      const evenly = { ...placement, scale: [2, 2, 2] };
      const node = chainOf([evenly, evenly]).lookAt(...target, up);
      const twin = placeTwin(new PerspectiveCamera(), evenly);
      placeTwin(new PerspectiveCamera(), evenly).add(twin);
      twin.up.set(...up);
      twin.lookAt(...target);
      expectSameRotation(node.getRotation(), twin.quaternion.toArray());
    });
  });

  test('hits the point under parents that stretch, shear and mirror', () => {
    check(chains, vectors(9), (list, target) => {
      const node = chainOf(list)
        .add(new SceneNode())
        .lookAt(...target);
      const toTarget = new Vector3(...target).sub(new Vector3(...node.getWorldPosition())).normalize();
      expectClose(new Vector3(0, 0, -1).transformDirection(new Matrix4().fromArray(node.getWorldMatrix())), toTarget);
    });
  });

  test('keeps +X to the right when looking straight down, and ignores the node’s own position', () => {
    const node = new SceneNode().lookAt(0, -1, 0).lookAt(0, 0, 0);
    expectClose(node.getMatrix().slice(0, 11), [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0]);
    expectClose(new SceneNode().lookAt(1, 0, 0, [1, 0, 0]).getMatrix().slice(8, 11), [-1, 0, 0]);
  });
});

test('a world position and rotation that are set read back, whatever the scales', () => {
  check(chains, vectors(9), vectors(3), (list, position, angles) => {
    const rotation = new Quaternion().setFromEuler(new Euler(...angles)).toArray();
    const node = chainOf(list)
      .setWorldPosition(...position)
      .setWorldRotation(...rotation);
    expectClose(node.getWorldPosition(), position);
    expectSameRotation(node.getWorldRotation(), rotation);
  });
});

test('world position, rotation and scale make up the world matrix when it has no shear', () => {
  check(chains, (list) => {
    const even = list.slice(1).map((placement) => ({ ...placement, scale: placement.scale.map(Math.sign) }));
    const node = chainOf([...even, list[0]]);
    const [position, scale] = [node.getWorldPosition(), node.getWorldScale()].map((values) => new Vector3(...values));
    const composed = new Matrix4().compose(position, new Quaternion(...node.getWorldRotation()), scale);
    expectClose(composed.elements, node.getWorldMatrix());
  });
});

test('a node’s own scale, negative or 0, never shows in its world rotation', () => {
  const node = new SceneNode().setEuler(1, 2, 3);
  expectSameRotation(node.setScale(1, -1, 0).getWorldRotation(), node.getRotation());
  expect(node.setScale(1, -1, 1).getWorldScale().map(Math.sign)).toEqual([1, -1, 1]);
});

test('setMatrix gives the matrix back, with any axes mirrored or scaled to nothing', () => {
  check(placements, fc.nat(7), (placement, flatAxes) => {
    const scale = placement.scale.map((factor, axis) => (flatAxes & (1 << axis) ? 0 : factor));
    const matrix = place(new SceneNode(), { ...placement, scale }).getMatrix();
    expectClose(new SceneNode().setMatrix(matrix).getMatrix(), matrix);
  });
  expect(new SceneNode().setMatrix(new SceneNode().setScale(0).getMatrix()).getRotation()).toEqual([0, 0, 0, 1]);
});

const WRITES = {
  setPosition: [1, 2, 3],
  setRotation: [1, 2, 3, 4],
  setEuler: [1, 2, 3],
  setScale: [1, 2, 3],
  translate: [1, 2, 3],
  rotate: [1, 2, 3],
  lookAt: [1, 2, 3],
  setWorldPosition: [1, 2, 3],
  setWorldRotation: [1, 2, 3, 4],
};

test.each(Object.entries(WRITES))(
  '%s refuses what is not finite, by name, and signals a write once',
  (method, values) => {
    const node = new SceneNode({ name: 'ship' });
    const listener = vi.fn();
    node.onTransform.add(listener);
    for (const bad of [Number.NaN, Infinity, '1', undefined]) {
      expect(() => node[method](bad, ...values.slice(1))).toThrow(new RegExp(`^${method}\\(.*"ship"`));
    }
    expect(node.getMatrix()).toEqual(new SceneNode().getMatrix());
    node[method](...values);
    expect(listener).toHaveBeenCalledOnce();
  },
);

test('a quaternion of length 0, an unknown order and a short matrix are refused', () => {
  const node = new SceneNode();
  expect(() => node.setRotation(0, 0, 0, 0)).toThrow(RangeError);
  expect(() => node.setRotation(1e200, 0, 0, 0)).toThrow(RangeError);
  expect(() => node.setEuler(0, 0, 0, 'xyz')).toThrow(RangeError);
  expect(() => node.setMatrix([1, 0, 0])).toThrow(RangeError);
  expect(() => node.lookAt(1, 0, 0, [0, 1])).toThrow(RangeError);
});

test('no transform method uses a function that differs between engines', () => {
  const names = ['sin', 'cos', 'tan', 'asin', 'acos', 'atan2', 'hypot', 'pow', 'exp'];
  const spies = names.map((name) => vi.spyOn(Math, name));
  onTestFinished(() => void vi.restoreAllMocks());
  const node = new SceneNode().setEuler(1, 2, 3).attach(new SceneNode());
  for (const [method, values] of Object.entries(WRITES)) node[method](...values);
  node.setMatrix(node.getWorldMatrix()).getWorldScale();
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
});

describe('sine and cosine', () => {
  const sineCosine = (angle) => {
    const values = Float64Array.of(angle, 0);
    writeSineCosine(values, 0);
    return [...values];
  };

  test.each([1e-3, 7, 1e3, 1e7])('are within 3e-16 of Math’s up to %d', (reach) => {
    const property = fc.property(between(-reach, reach), (angle) =>
      expectClose(sineCosine(angle), [Math.sin(angle), Math.cos(angle)], 3e-16),
    );
    fc.assert(property, { ...SEEDED, numRuns: 5000 });
  });

  test('keep tiny angles, and stay on the circle for huge ones', () => {
    expect([sineCosine(0), sineCosine(1e-200)]).toEqual([
      [0, 1],
      [1e-200, 1],
    ]);
    for (const angle of [1e8, -1e20, Number.MAX_VALUE]) expect(Math.hypot(...sineCosine(angle))).toBeCloseTo(1, 14);
  });

  test('have pinned bits, on which recordings depend', () => {
    expect([1, -2.5, 12_345.678].flatMap(sineCosine).join(' ')).toMatchInlineSnapshot(
      `"0.8414709848078965 0.5403023058681397 -0.5984721441039565 -0.8011436155469337 -0.7040813137533817 0.7101193587160628"`,
    );
  });
});
