import {
  createFullscreenViewport,
  createPlane,
  createViewport,
  FrameBuffer,
  getViewportRay,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PoseStore,
  pick,
  pickAll,
  Scene,
  ScreenCamera,
  ShaderMaterial,
  Texture,
  UnlitMaterial,
  worldToViewport,
} from '@tickwork/scene';
import fc from 'fast-check';
import * as THREE from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  between,
  createCube,
  errorWith,
  expectClose,
  fixedStep,
  place,
  placements,
  placeTwin,
  SEEDED,
} from './support.js';

const SURFACE = { width: 800, height: 600 };
const RECTANGLE = { x: 100, y: 50, width: 400, height: 200, normalized: false };

const CAMERAS = [
  [
    'perspective',
    () => new PerspectiveCamera({ fov: Math.PI / 3, aspect: 2, near: 0.5, far: 40 }),
    () => new THREE.PerspectiveCamera(60, 2, 0.5, 40),
  ],
  [
    'orthographic',
    () => new OrthographicCamera({ left: -1, right: 7, bottom: -3, top: 1, near: 0.5, far: 40 }),
    () => new THREE.OrthographicCamera(-1, 7, 1, -3, 0.5, 40),
  ],
];

describe.each(['zero-to-one', 'negative-one-to-one'])('with depth %s', (depthRange) => {
  test.each(CAMERAS)('rays and pixels of a partial %s view agree with three.js', (_, create, createTwin) => {
    const property = fc.property(placements, between(101, 499), between(51, 249), (placement, x, y) => {
      const camera = place(create(), placement);
      camera.updateProjectionMatrix(depthRange);
      const view = createViewport(camera, RECTANGLE);
      const twin = placeTwin(createTwin(), { ...placement, scale: [1, 1, 1] });
      twin.updateMatrixWorld();
      const clip = new THREE.Vector2((x - 300) / 200, (150 - y) / 100);
      const caster = new THREE.Raycaster();
      caster.setFromCamera(clip, twin);

      const ray = getViewportRay(view, x, y, SURFACE);
      expectClose([...ray.origin, ...ray.direction], [...caster.ray.origin, ...caster.ray.direction]);
      const pointAt = (distance) => caster.ray.at(distance, new THREE.Vector3());
      expectClose(pointAt(ray.near), new THREE.Vector3(clip.x, clip.y, -1).unproject(twin));
      expectClose(pointAt(ray.far), new THREE.Vector3(clip.x, clip.y, 1).unproject(twin));

      const shown = [ray.near * 0.99, ray.near * 1.01, ray.far * 0.99, ray.far * 1.01].map((distance) =>
        worldToViewport(view, pointAt(distance).toArray(), SURFACE),
      );
      expect(shown.map((point) => point.inView)).toEqual([false, true, true, false]);
      expectClose([shown[2].x, shown[2].y, shown[2].depth], [x, y, 39.6]);
    });
    fc.assert(property, SEEDED);
  });

  test('a camera without a far plane picks at any distance, and one with planes only between them', () => {
    const scene = new Scene();
    const camera = new PerspectiveCamera({ near: 1e-3, far: Infinity });
    camera.updateProjectionMatrix(depthRange);
    const view = createFullscreenViewport(camera, { scene });
    const star = scene.add(createCube()).setPosition(0, 0, -1e12).setScale(1e10);
    expect(getViewportRay(view, 10, 20, SURFACE).far).toBe(Infinity);
    expect(pick(view, 400, 300, SURFACE).node).toBe(star);
    camera.far = 1e9;
    expect(pick(view, 400, 300, SURFACE)).toBeNull();
    Object.assign(camera, { near: 2e12, far: 3e12 });
    expect(pick(view, 400, 300, SURFACE)).toBeNull();
  });

  test.each([1, 1.25, 3])('a screen camera picks in CSS pixels at resolution %d, higher z first', (resolution) => {
    const scene = new Scene();
    const camera = new ScreenCamera();
    camera.setSurfaceSize(800, 600, resolution);
    camera.updateProjectionMatrix(depthRange);
    const view = createFullscreenViewport(camera);
    const [button, panel] = [5, -5].map((z) =>
      scene.add(new Mesh(createPlane({ width: 100, height: 40 }), new UnlitMaterial())).setPosition(60, 30, z),
    );
    const app = { ...SURFACE, scene };
    const hits = pickAll(view, 109.9, 10.1, app);
    expect(hits.map((hit) => hit.node)).toEqual([button, panel]);
    expectClose(hits[0].point, [109.9, 10.1, 5]);
    expect(pick(view, 110.1, 10.1, app)).toBeNull();
    const { x, y, inView } = worldToViewport(view, [60, 30, 5], app);
    expectClose([x, y, Number(inView)], [60, 30, 1]);
  });
});

function createStage() {
  const scene = new Scene();
  const cube = scene.add(createCube()).setScale(50, 50, 1);
  const camera = new PerspectiveCamera().setPosition(0, 0, 5);
  return { scene, cube, camera, app: { ...SURFACE, scene } };
}

test('each half of a split screen picks only within its own rectangle', () => {
  const { camera, app } = createStage();
  const halves = [0, 0.5].map((x) => createViewport(camera, { x, width: 0.5 }));
  const hitsAt = (x) => halves.map((view) => pickAll(view, x, 300, app, undefined, [{}]).length);
  expect([hitsAt(399.5), hitsAt(400), hitsAt(800)]).toEqual([
    [1, 0],
    [0, 1],
    [0, 0],
  ]);
  expectClose(pick(halves[1], 600, 300, app).point, [0, 0, 0.5]);
});

test("a view's own scene, layers and target are honoured", () => {
  const { scene, cube, camera, app } = createStage();
  expect(pick(createViewport(camera, { scene: new Scene() }), 400, 300, app)).toBeNull();
  expect(pick(createViewport(camera, { layers: 2 }), 400, 300, app)).toBeNull();
  expect(pick(createViewport(camera, { layers: 3 }), 400, 300, app, { layers: 2 })).toBeNull();
  const target = new FrameBuffer({ width: 64, height: 32 });
  expectClose(pick(createViewport(camera, { target }), 32, 16, app).point, [0, 0, 0.5]);
  expect(pick(createViewport(scene.add(camera)), 400, 300, SURFACE).node).toBe(cube);
});

test('the camera follows the drawn pose, even from outside the scene', () => {
  const { scene, camera, app } = createStage();
  scene.poses = new PoseStore();
  scene.poses.alpha = 0.25;
  scene.poses.track(camera);
  fixedStep(scene.poses, () => camera.setPosition(8, 0, 5));
  expectClose(pick(createViewport(camera), 400, 300, app).point, [2, 0, 0.5]);
  expectClose([worldToViewport(createViewport(camera), [2, 0, 0], app).x], [400]);
});

test('a point behind the camera is out of view, on the side where it lies', () => {
  const view = createViewport(new PerspectiveCamera());
  const behind = worldToViewport(view, [1, 0, 10], SURFACE);
  expect(behind).toMatchObject({ depth: -10, inView: false });
  expect(behind.x).toBeGreaterThan(400);
  expect(worldToViewport(view, [0, 0, 0], SURFACE)).toMatchObject({ x: 400, y: 300, inView: false });
});

test('a surface without a size and a disposed camera give no hit and no NaN', () => {
  const { camera, app } = createStage();
  const view = createViewport(camera);
  const hidden = { ...app, width: 0, height: 0 };
  expect(pick(view, 0, 0, hidden)).toBeNull();
  expectClose(getViewportRay(view, 0, 0, hidden).direction, [0, 0, -1]);
  camera.dispose();
  expect(pick(view, 400, 300, app)).toBeNull();
});

test('bad arguments are refused', () => {
  const { camera, app } = createStage();
  const view = createViewport(camera);
  expect(() => pick(camera, 0, 0, app)).toThrow(
    errorWith('INVALID_ARGUMENT', 'pick: view is an instance of Perspective'),
  );
  expect(() => pick(view, 0, 0)).toThrow(errorWith('INVALID_ARGUMENT', 'an Application'));
  expect(() => pick(view, 0, 0, SURFACE)).toThrow(errorWith('INVALID_ARGUMENT', 'has a scene'));
  expect(() => pick(view, undefined, 0, app)).toThrow(RangeError);
  expect(() => worldToViewport(view, { x: 1, y: 2, z: 3 }, app)).toThrow(RangeError);
});

describe('what is drawn on top is picked', () => {
  const BLEND = { alphaMode: 'blend' };
  const OVERLAY = { depthTest: false };
  test.each([
    ['the nearer of two solids, whatever their order', [{}, 0], [{}, 1], 'near'],
    ['an overlay', [{}, 0], [OVERLAY, 0], 'far'],
    ['a solid over a backdrop', [{}, 0], [OVERLAY, -1], 'near'],
    ['glass over a solid overlay', [BLEND, 0], [OVERLAY, 1], 'near'],
    ['the later of two blended meshes', [BLEND, 0], [BLEND, 1], 'far'],
    ['a solid in front of a later blended mesh', [{}, 0], [BLEND, 1], 'near'],
    ['a later solid behind one that writes no depth', [{ depthWrite: false }, 0], [{}, 1], 'far'],
    ['the later of two overlays', [OVERLAY, 0], [OVERLAY, 0], 'far'],
  ])('%s', (_, near, far, expected) => {
    const scene = new Scene();
    const view = createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5), { scene });
    for (const [name, z, [options, renderOrder]] of [
      ['near', 1, near],
      ['far', 0, far],
    ])
      Object.assign(scene.add(new Mesh(createPlane(), new UnlitMaterial(options), { name })), { z, renderOrder });
    const out = {};
    expect(pick(view, 401, 302, SURFACE, undefined, out)).toBe(out);
    expect([out.node.name, pickAll(view, 401, 302, SURFACE)[0].node.name]).toEqual([expected, expected]);
    expect(out.point[2]).toBeCloseTo(expected === 'near' ? 1 : 0);
    scene.dispose();
  });
});

test('a mesh of an absurd size takes no hits from others', () => {
  const scene = new Scene();
  const view = createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5), { scene });
  const pane = scene.add(new Mesh(createPlane(), new UnlitMaterial()));
  scene.add(pane.clone()).setPosition(0, 0, 1).setScale(1e30);
  expect(pick(view, 400, 300, SURFACE).node === pane).toBe(true);
  scene.dispose();
});

describe('of two panes', () => {
  const setUp = (...materials) => {
    const scene = new Scene();
    onTestFinished(() => scene.dispose());
    const camera = scene.add(new OrthographicCamera()).setPosition(0, 0, 5);
    const view = createFullscreenViewport(camera, { scene });
    const panes = materials.map((options, index) =>
      scene.add(new Mesh(createPlane({ width: 2 }), new UnlitMaterial(options), { name: `${index}` })),
    );
    /** Which pane is picked in each quarter of the view's width. */
    const across = (options) =>
      [100, 300, 500, 700].map((x) => pick(view, x, 290, SURFACE, options).node.name).join('');
    return { panes, across };
  };

  test('that blend and cross, the one whose middle is nearer is picked all over', () => {
    const { panes, across } = setUp({ opacity: 0.9 }, { opacity: 0.9 });
    panes[0].setPosition(0, 0, 0.01).setEuler(0, 0.5, 0);
    expect(across()).toBe('0000');
    panes[0].z = -0.01;
    expect(across()).toBe('1111');
  });

  const bytes = new Uint8Array([9, 9, 9, 255, 9, 9, 9, 0]);
  const SOURCES = {
    bytes: { data: bytes },
    halves: { data: new Uint16Array([0, 0, 0, 0x3c00, 0, 0, 0, 0]) },
    compressed: { levelCount: 1, bytesPerPixel: 1, transcode: () => ({ format: 'rgba8unorm', levels: [bytes] }) },
  };
  test.each([
    ['bytes', {}, {}, '1100'],
    ['halves', {}, {}, '1100'],
    ['compressed', {}, {}, '1100'],
    ['bytes', {}, { scale: [2, 1] }, '1010'],
    ['bytes', { magFilter: 'nearest' }, { offset: [-0.25, 0] }, '0110'],
    ['bytes', { wrapU: 'mirror-repeat' }, { scale: [2, 1] }, '1001'],
    ['bytes', { wrapU: 'clamp-to-edge' }, { scale: [2, 1] }, '1000'],
  ])('the back one is picked through the holes of a mask of %s, %j, %j', (kind, sampling, transform, expected) => {
    const colorMap = new Texture({ width: 2, height: 1, ...SOURCES[kind] }, sampling);
    const { panes, across } = setUp({}, { alphaMode: 'mask', colorMap });
    panes[1].setPosition(0, 0, 1).material.setMapTransform('colorMap', transform);
    expect([across(), across({ poses: null })]).toEqual([expected, '1111']);
    panes[1].tint = [1, 1, 1, 0.4];
    expect(across()).toBe('0000');
  });

  test("the back one is picked where a shader's hitTest says that there is a hole", () => {
    const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';
    const { panes, across } = setUp({}, {});
    const original = new ShaderMaterial({ surface, hitTest: ({ uv }) => uv[0] < 0.5 });
    panes[1].setPosition(0, 0, 1).material = original.clone();
    expect([across(), across({ poses: null })]).toEqual(['1100', '1100']);
    panes[1].material.hitTest = null;
    expect(across()).toBe('1111');
    expect(() => new ShaderMaterial({ surface, hitTest: 'uv.x < 0.5' })).toThrow(/hitTest.*function/);
  });
});
