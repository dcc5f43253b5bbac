import {
  AmbientLight,
  createFullscreenViewport,
  createViewport,
  DirectionalLight,
  FrameBuffer,
  getViewportRectangle,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  SceneNode,
  ScreenCamera,
  SpotLight,
} from '@tickwork/scene';
import fc from 'fast-check';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { between, errorWith, expectClose, place, placements, placeTwin, SEEDED } from './support.js';

const toClip = (camera, point) =>
  new THREE.Vector3(...point).applyMatrix4(new THREE.Matrix4().fromArray(camera.projectionMatrix));

describe.each([
  ['zero-to-one', THREE.WebGPUCoordinateSystem, 0],
  ['negative-one-to-one', THREE.WebGLCoordinateSystem, -1],
])('with depth %s', (depthRange, coordinateSystem, nearDepth) => {
  function expectSameProjection(camera, twin, changes) {
    camera.updateProjectionMatrix(depthRange);
    Object.assign(twin, { coordinateSystem }, changes, 'fov' in changes && { fov: (changes.fov * 180) / Math.PI });
    twin.updateProjectionMatrix();
    expectClose(Object.assign(camera, changes).projectionMatrix, twin.projectionMatrix.elements);
    expectClose(camera.clone().projectionMatrix, twin.projectionMatrix.elements);
  }

  test('a perspective projection, and that of a clone, follow the properties and agree with three.js', () => {
    const settings = fc.record({
      fov: between(0.1, 3),
      aspect: between(0.2, 5),
      near: between(0.01, 5),
      far: between(6, 1e4),
    });
    fc.assert(
      fc.property(settings, (changes) =>
        expectSameProjection(new PerspectiveCamera(), new THREE.PerspectiveCamera(), changes),
      ),
      SEEDED,
    );
  });

  test('so does an orthographic one, off-centre and zoomed', () => {
    const [low, high] = [between(-9, 1), between(2, 9)];
    const settings = fc.record({ left: low, right: high, bottom: high, top: low, near: low, far: high, zoom: high });
    fc.assert(
      fc.property(settings, (changes) =>
        expectSameProjection(new OrthographicCamera(), new THREE.OrthographicCamera(), changes),
      ),
      SEEDED,
    );
  });

  test('an infinite far plane is approached and never passed', () => {
    const camera = new PerspectiveCamera({ near: 2, far: Infinity });
    camera.updateProjectionMatrix(depthRange);
    expectClose([toClip(camera, [0, 0, -2]).z, toClip(camera, [0, 0, -1e12]).z], [nearDepth, 1]);
  });

  test('a screen camera has CSS pixels from the top left, and no NaN without a size', () => {
    const camera = new ScreenCamera();
    camera.updateProjectionMatrix(depthRange);
    expect([...camera.projectionMatrix].every(Number.isFinite)).toBe(true);
    camera.setSurfaceSize(800, 600, 2);
    const copy = camera.clone();
    expectClose([...toClip(copy, [0, 0, 1000]), ...toClip(copy, [800, 600, -1000])], [-1, 1, nearDepth, 1, -1, 1]);
    expect([copy.resolution, copy.depthRange]).toEqual([2, depthRange]);
  });
});

test('the aspect of an orthographic camera keeps its height and its middle', () => {
  const camera = Object.assign(new OrthographicCamera({ left: 0, right: 2 }), { aspect: 3 });
  expect([camera.left, camera.right, camera.top]).toEqual([-2, 4, 1]);
});

test('the scale of a camera, negative or 0, does not affect its view', () => {
  const property = fc.property(placements, fc.nat(7), (placement, flatAxes) => {
    const scale = placement.scale.map((factor, axis) => (flatAxes & (1 << axis) ? 0 : factor));
    const twin = placeTwin(new THREE.PerspectiveCamera(), { ...placement, scale: [1, 1, 1] });
    twin.updateMatrixWorld();
    const camera = place(new PerspectiveCamera(), { ...placement, scale });
    expectClose(camera.getViewMatrix(), twin.matrixWorldInverse.elements);
  });
  fc.assert(property, SEEDED);
});

test('a parent that shears or mirrors a camera does not distort its view', () => {
  const property = fc.property(placements, placements, (outer, inner) => {
    const camera = place(new SceneNode(), outer).add(place(new PerspectiveCamera(), inner));
    const axes = new THREE.Matrix3().setFromMatrix4(new THREE.Matrix4().fromArray(camera.getEyeMatrix()));
    expectClose(
      [axes.determinant(), ...axes.clone().transpose().multiply(axes).elements],
      [1, 1, 0, 0, 0, 1, 0, 0, 0, 1],
    );
  });
  fc.assert(property, SEEDED);
});

test('near and far may pass each other on their way, and are refused only if they stay so', () => {
  const camera = Object.assign(new PerspectiveCamera(), { near: 5000 });
  expect(() => camera.projectionMatrix).toThrow(/near is 5000 and far is 1000/);
  camera.far = 6000;
  expectClose([toClip(camera, [0, 0, -6000]).z], [1]);
});

test('bad camera settings are refused', () => {
  expect(() => new PerspectiveCamera({ fov: 45 })).toThrow(/not degrees/);
  expect(() => new PerspectiveCamera(45, 1.5)).toThrow(errorWith('INVALID_ARGUMENT', 'an object of options'));
  expect(() => new PerspectiveCamera({ near: 0 })).toThrow(RangeError);
  expect(() => new OrthographicCamera({ left: 1 })).toThrow(RangeError);
  expect(() => new ScreenCamera({ width: -1 })).toThrow(RangeError);
  expect(() => new ScreenCamera().updateProjectionMatrix('0..1')).toThrow(errorWith('INVALID_ARGUMENT', 'zero-to-one'));
});

test('a viewport is a share of the surface or its target, or a rectangle of pixels', () => {
  const camera = new PerspectiveCamera();
  const measure = (options) =>
    Object.values(getViewportRectangle(createViewport(camera, options), { width: 80, height: 60 }, {}));
  expect(createFullscreenViewport(camera)).toMatchObject({ x: 0, y: 0, width: 1, height: 1, normalized: true });
  expect(measure({ x: 0.5, width: 0.5, height: undefined })).toEqual([40, 0, 40, 60]);
  expect(measure({ y: 0.5, target: new FrameBuffer({ width: 8, height: 4 }) })).toEqual([0, 2, 8, 4]);
  expect(measure({ x: 5, width: 20, height: 10, normalized: false })).toEqual([5, 0, 20, 10]);
  expect(() => createViewport(camera, { width: Number.NaN })).toThrow(RangeError);
  expect(() => createViewport({ camera })).toThrow(errorWith('INVALID_ARGUMENT', 'Camera'));
});

test.each([
  [DirectionalLight, {}],
  [AmbientLight, { groundColor: [0.1, 0.2, 0.3, 1] }],
  [PointLight, { range: 7 }],
  [SpotLight, { range: 7, innerConeAngle: 0.2, outerConeAngle: 0.4 }],
])('a clone of a %o has its settings, and a colour of its own', (Kind, own) => {
  const options = { name: 'lamp', color: [1, 0.5, 0, 1], intensity: 3, ...own };
  const light = new Kind(options);
  const copy = light.clone();
  light.color = 'blue';
  expect(copy).toBeInstanceOf(Kind);
  for (const [name, value] of Object.entries(options)) expect(copy[name]).toEqual(value);
});

test('bad light settings are refused', () => {
  expect(() => new DirectionalLight({ intensity: -1 })).toThrow(RangeError);
  expect(() => new PointLight({ range: 0 })).toThrow(RangeError);
  expect(() => new SpotLight({ outerConeAngle: 30 })).toThrow(/outerConeAngle is 30/);
  expect(() => new AmbientLight({ groundColor: 'soil' })).toThrow(errorWith('INVALID_COLOR', 'soil'));
});
