import {
  createBox,
  createPlane,
  createSphere,
  Mesh,
  PoseStore,
  Primitive,
  raycast,
  raycastAll,
  Scene,
  SceneNode,
  UnlitMaterial,
} from '@tickwork/scene';
import fc from 'fast-check';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';
import {
  captureLog,
  createCube,
  errorWith,
  expectClose,
  fixedStep,
  place,
  placements,
  placeTwin,
  SEEDED,
  vectors,
} from './support.js';

const forward = (x = 0, y = 0, limits = {}) => ({ origin: [x, y, 10], direction: [0, 0, -1], ...limits });
const distances = (hits) => hits.map((hit) => hit.distance);
const createPane = (options?) => new Mesh(createPlane(), new UnlitMaterial(options));

test('hits agree with three.js in random hierarchies that are stretched, sheared and mirrored', () => {
  const primitives = [createBox(), createSphere({ radius: 1, segments: 8 }), createPlane({ width: 3 })];
  const parts = fc.record({ placement: placements, parent: fc.nat(), shape: fc.nat(2), doubleSided: fc.boolean() });
  let compared = 0;
  const property = fc.property(fc.array(parts, { minLength: 1 }), vectors(12), vectors(0.4), (list, origin, aim) => {
    const nodes = [new Scene()];
    const twins = [new THREE.Group()];
    for (const { placement, parent, shape, doubleSided } of list) {
      const primitive = primitives[shape];
      const geometry = new THREE.BufferGeometry().setIndex([...primitive.indices.data]);
      for (const name of ['position', 'uv']) {
        const { buffer, components } = primitive.getAttribute(name);
        geometry.setAttribute(name, new THREE.BufferAttribute(buffer.data, components));
      }
      const side = doubleSided ? THREE.DoubleSide : THREE.FrontSide;
      const twin = placeTwin(new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ side })), placement);
      twins[parent % twins.length].add(twin);
      twins.push(twin);
      const mesh = place(new Mesh(primitive, new UnlitMaterial({ doubleSided })), placement);
      nodes.push(nodes[parent % nodes.length].add(mesh));
    }
    twins[0].updateMatrixWorld();
    const from = new THREE.Vector3(...origin);
    const direction = twins
      .at(-1)
      .localToWorld(new THREE.Vector3(...aim))
      .sub(from);
    const ray = { origin, direction: direction.toArray() };

    const expected = new THREE.Raycaster(from, direction.normalize()).intersectObject(twins[0]);
    const hits = raycastAll(nodes[0], ray);
    expectClose(distances(hits), distances(expected));
    for (const [index, hit] of hits.entries()) {
      const { object, point, face, faceIndex, uv, barycoord } = expected[index];
      const normal = face.normal.applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(object.matrixWorld));
      const frontFacing = normal.dot(direction) < 0;
      expect([nodes.indexOf(hit.node), hit.triangle]).toEqual([twins.indexOf(object), faceIndex]);
      expect([hit.frontFacing, hit.vertices]).toEqual([frontFacing, [face.a, face.b, face.c]]);
      expectClose([...hit.point, ...hit.uv, ...hit.weights], [...point, ...uv, ...barycoord], 1e-8);
      expectClose(hit.normal, frontFacing ? normal : normal.negate(), 1e-8);
      compared++;
    }
    expect(raycast(nodes[0], ray)).toEqual(hits[0] ?? null);
  });
  fc.assert(property, SEEDED);
  expect(compared).toBeGreaterThan(200);
});

test('a ray through a shared edge or corner hits once, and one along the border hits too', () => {
  const pane = new Mesh(createPlane({ width: 4, widthSegments: 4 }), new UnlitMaterial());
  for (let x = -2; x <= 2; x += 0.5) {
    for (let y = -2; y <= 2; y += 0.5) expect(distances(raycastAll(pane, forward(x, y)))).toEqual([10]);
  }
  expect(raycast(pane, forward(2.000001, 0))).toBeNull();
});

test('no ray slips between the triangles of a closed mesh', () => {
  const ball = new Mesh(createSphere({ segments: 12 }), new UnlitMaterial({ doubleSided: true }));
  const matrix = new THREE.Matrix4().fromArray(ball.setEuler(0.3, 0.7, 1.1).setScale(1, 2, 3).getWorldMatrix());
  const positions = ball.primitive.getAttribute('position').buffer.data;
  for (let at = 0; at < positions.length; at += 3) {
    const direction = new THREE.Vector3().fromArray(positions, at).applyMatrix4(matrix).toArray();
    expect(raycastAll(ball, { origin: [0, 0, 0], direction })).toHaveLength(1);
  }
});

test('a hidden node hides its subtree, wherever the cast starts, unless hidden meshes are asked for', () => {
  const group = new SceneNode();
  const cube = group.add(new SceneNode()).add(createCube());
  expect(raycast(group, forward()).node).toBe(cube);
  group.visible = false;
  expect([raycast(group, forward()), raycast(cube, forward())]).toEqual([null, null]);
  expect(raycast(cube, forward(), { includeHidden: true }).node).toBe(cube);
});

test('a cast stays within its root, and uses the transforms above it', () => {
  const scene = new Scene().setPosition(5, 0, 0);
  const cube = scene.add(createCube());
  scene.add(createCube()).setPosition(0, 0, 3);
  expect(raycastAll(cube, forward(5, 0)).map((hit) => hit.point)).toEqual([[5, 0, 0.5]]);
});

test('layers and the filter pass over a mesh, but not over its children', () => {
  const outer = createCube().setPosition(0, 0, 2);
  const inner = outer.add(createCube()).setPosition(0, 0, -2);
  inner.layers = 1 << 31;
  expect(raycast(outer, forward(), { layers: 2 ** 31 }).node).toBe(inner);
  expect(raycast(outer, forward(), { layers: 2 })).toBeNull();
  expect(raycast(outer, forward(), { filter: (mesh) => mesh !== outer }).distance).toBe(9.5);
});

test('a filter may cast a ray of its own, or throw', () => {
  const scene = new Scene();
  for (const z of [0, 2]) scene.add(createCube()).setPosition(0, 0, z);
  const filter = () => raycast(scene, { origin: [10, 0, 0], direction: [-1, 0, 0] }).distance === 9.5;
  expect(() => raycast(scene, forward(), { filter: () => expect.fail('filter') })).toThrow('filter');
  expect(distances(raycastAll(scene, forward(), { filter }))).toEqual([7.5, 9.5]);
});

test('only the sides that are drawn are hit, and a mirror keeps the front in front', () => {
  const turnedAway = createPane().setEuler(0, Math.PI, 0);
  expect(raycast(turnedAway, forward())).toBeNull();
  const hit = raycast(turnedAway, forward(), { backFaces: true });
  expect(hit.frontFacing).toBe(false);
  expectClose(hit.normal, [0, 0, 1]);
  expect(raycast(createPane().setScale(-1, 1, 1), forward()).frontFacing).toBe(true);
  expect(raycast(createPane().setScale(1, 1, -1), forward())).toBeNull();
});

test('a mesh that is scaled flat is hit, and one that is scaled to nothing is not', () => {
  expect(raycast(createPane().setScale(2, 2, 0), forward(0.9, 0)).distance).toBe(10);
  expect(raycast(createCube().setScale(0), forward())).toBeNull();
});

test('near and far limit the hits, and what is behind the origin is never hit', () => {
  const scene = new Scene();
  for (const z of [12, 8, 6, 4]) scene.add(createPane()).setPosition(0, 0, z);
  expect(distances(raycastAll(scene, forward()))).toEqual([2, 4, 6]);
  expect(distances(raycastAll(scene, forward(0, 0, { near: 3, far: 4 })))).toEqual([4]);
});

test('strips, draw ranges and interleaved vertices are read as they are drawn', () => {
  const position = [0, 1, 2].flatMap((y) => [0, y, 0, 1, y, 0]);
  const mesh = new Mesh(new Primitive({ position, topology: 'triangle-strip' }), new UnlitMaterial());
  const points = [0.1, 0.9, 1.1, 1.9].map((y) => forward(0.5, y));
  const triangles = () => points.map((ray) => raycast(mesh, ray)?.triangle);
  expect(triangles()).toEqual([0, 1, 2, 3]);
  mesh.primitive.setDrawRange(2, 3);
  expect(triangles()).toEqual([undefined, undefined, 0, undefined]);
  // A strip that starts at an odd vertex faces the other way.
  mesh.primitive.setDrawRange(1);
  expect(triangles()).toEqual([undefined, undefined, undefined, undefined]);

  const interleaved = new Primitive({ position: [0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0] });
  const { buffer } = interleaved.getAttribute('position');
  mesh.primitive = interleaved.set({ position: { buffer, offset: 2, stride: 5 }, uv: { buffer, stride: 5 } });
  expectClose(raycast(mesh, forward(0.25, 0.5)).uv, [0.25, 0.5]);
});

test('lines, and a mesh whose primitive is disposed, are not hit', () => {
  captureLog();
  const line = new Primitive({ position: [-1, -1, 0, 1, -1, 0, 0, 1, 0], topology: 'line-strip' });
  expect(raycast(new Mesh(line, new UnlitMaterial()), forward())).toBeNull();
  const cube = createCube();
  cube.primitive.dispose();
  expect(raycast(cube, forward())).toBeNull();
});

test('a ray follows vertices that were moved out of the old bounds', () => {
  const pane = createPane();
  expect(raycast(pane, forward(3, -0.3))).toBeNull();
  pane.primitive.update('position', [9, -0.5, 0], 3);
  expect(raycast(pane, forward(3, -0.3))).not.toBeNull();
});

test('picking follows the drawn pose, of a mesh and of its ancestors', () => {
  const scene = new Scene();
  const poses = new PoseStore();
  scene.poses = poses;
  poses.alpha = 0.5;
  const carrier = poses.track(scene.add(createCube()));
  const rider = carrier.add(createCube()).setPosition(0, 5, 0);
  fixedStep(poses, () => carrier.setPosition(20, 0, 0));
  expect([raycast(scene, forward(10, 0)).node, raycast(scene, forward(10, 5)).node]).toEqual([carrier, rider]);
  expect(raycast(scene, forward(20, 0))).toBeNull();
  expect(raycast(scene, forward(20, 0), { poses: null }).node).toBe(carrier);
});

test('among equally near meshes the highest renderOrder wins, then the last', () => {
  const scene = new Scene();
  const panes = [0, 1, 2].map(() => scene.add(createPane()));
  const orderOf = (hits) => hits.map((hit) => panes.indexOf(hit.node));
  expect(orderOf([raycast(scene, forward())])).toEqual([2]);
  panes[0].renderOrder = 1;
  expect(orderOf([raycast(scene, forward())])).toEqual([0]);
  expect(orderOf(raycastAll(scene, forward()))).toEqual([0, 2, 1]);
});

test('results are reused', () => {
  const cube = createCube();
  const hit = {};
  expect(raycast(cube, forward(), undefined, hit)).toBe(hit);
  const { point } = hit;
  expect(raycast(cube, forward(0.25, 0), undefined, hit).point).toBe(point);
  expect(point).toEqual([0.25, 0, 0.5]);
  const hits = raycastAll(cube, forward(), { backFaces: true });
  const [first] = hits;
  expect(raycastAll(cube, forward(), undefined, hits)).toBe(hits);
  expect(hits).toHaveLength(1);
  expect(hits[0]).toBe(first);
});

test('among 100,000 meshes, only those whose box the ray meets have their triangles read', () => {
  const scene = new Scene();
  const [primitive, material] = [createSphere(), new UnlitMaterial()];
  for (let index = 0; index < 100_000; index++) {
    scene.add(new Mesh(primitive, material)).setPosition((index % 250) * 2, Math.floor(index / 250) * 2, 0);
  }
  const filter = vi.fn(() => true);
  expect(raycast(scene, forward(100, 200), { filter }).node.getPosition()).toEqual([100, 200, 0]);
  expect(filter).toHaveBeenCalledOnce();
});

test('a bad ray or root is refused', () => {
  const cube = createCube();
  expect(() => raycast(cube, { origin: [0, 0, 0], direction: [0, 0, 0] })).toThrow(/raycast: .* along \[0,0,0\]/);
  expect(() => raycast(cube, { origin: [0, 0], direction: [0, 0, 1] })).toThrow(RangeError);
  expect(() => raycast(cube, forward(0, 0, { near: 2, far: 1 }))).toThrow(RangeError);
  expect(() => raycastAll(cube, [0, 0, 1])).toThrow(errorWith('INVALID_ARGUMENT', 'origin, direction'));
  expect(() => raycast([cube], forward())).toThrow(errorWith('INVALID_ARGUMENT', 'SceneNode'));
});
