// However a scene came to be, its culled and batched frame must equal what a naive walk of it would draw.

import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  createBox,
  createFullscreenViewport,
  Mesh,
  PerspectiveCamera,
  Scene,
  SceneNode,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { $slot } from '@tickwork/scene/internal';
import fc from 'fast-check';
import { mat4, vec3, vec4 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

function createWorld() {
  const scene = new Scene();
  const texture = (name) => scene.keep(new Texture({ width: 1, height: 1, data: new Uint8Array(4) }, { name }));
  const camera = scene.keep(new PerspectiveCamera({ far: 30 })).setPosition(0, 0, 12);
  return {
    scene,
    view: createFullscreenViewport(camera),
    nodes: [],
    primitives: [0.5, 1, 3].map((width) => scene.keep(Object.assign(createBox({ width }), { name: `box ${width}` }))),
    materials: [0.25, 0.5, 0.75, 1].map((red) => scene.keep(new UnlitMaterial({ color: [red, 0, 0] }))),
    textures: [null, texture('first'), texture('second')],
  };
}

/** Each edit gets the world, `pick(list)`, and `number(low, high)`. */
const EDITS = {
  spawn(world, pick, number) {
    for (let count = pick([1, 1, 5, 70]); count > 0; count--) {
      const node = number(0, 1) < 0.2 ? new SceneNode() : new Mesh(pick(world.primitives), pick(world.materials));
      node.setPosition(number(-8, 8), number(-8, 8), number(-8, 8));
      world.nodes.push(pick([world.scene, world.scene, pick(world.nodes) ?? world.scene]).add(node));
    }
  },
  remove: (world, pick) => pick(world.nodes)?.removeFromParent(),
  reparent(world, pick) {
    const [parent, child] = [pick(world.nodes), pick(world.nodes)];
    if (parent && !child.find((node) => node === parent)) parent.add(child);
  },
  move: (world, pick, number) => pick(world.nodes)?.setPosition(number(-9, 9), number(-9, 9), number(-9, 9)),
  turn: (world, pick, number) => pick(world.nodes)?.setEuler(number(0, 6), number(0, 6), number(0, 6)),
  scale: (world, pick, number) => pick(world.nodes)?.setScale(pick([-1, 1]) * number(0.3, 2), number(0.3, 2), 1),
  moveScene: (world, pick) => world.scene.setPosition(pick([0, 2]), 0, 0),
  hide: (world, pick) => Object.assign(pick(world.nodes) ?? {}, { visible: pick([true, false]) }),
  layer: (world, pick) => Object.assign(pick(world.nodes) ?? {}, { layers: pick([1, 2, 3]) }),
  viewLayer: (world, pick) => Object.assign(world.view, { layers: pick([1, 2, undefined]) }),
  look: (world, _, number) => world.view.camera.setPosition(number(-15, 15), 1, 12).lookAt(number(-5, 5), 0, 0),
  swap(world, pick) {
    const mesh = pick(world.nodes.filter((node) => node instanceof Mesh)) ?? {};
    Object.assign(mesh, pick([{ material: pick(world.materials) }, { primitive: pick(world.primitives) }]));
  },
  ownMaterial(world, pick) {
    const mesh = pick(world.nodes.filter((node) => node instanceof Mesh));
    if (mesh) mesh.material = mesh.material.clone();
  },
  order: (world, pick) => Object.assign(pick(world.nodes) ?? {}, { renderOrder: pick([-1, 0, 1]) }),
  recolour: (world, pick) => pick(world.materials).setColor('color', [0, pick([0.125, 0.375]), 0]),
  retexture: (world, pick) => pick(world.materials).setMap('colorMap', pick(world.textures)),
  blend: (world, pick) => Object.assign(pick(world.materials), { alphaMode: pick(['opaque', 'mask', 'blend']) }),
  reshape: (world, pick, number) => pick(world.primitives).update('position', [number(-6, 6), 0, 0]),
};

function seesAVertex(mesh, toClip) {
  const matrix = mat4.multiply([], toClip, mesh.getWorldMatrix());
  const { data } = mesh.primitive.getAttribute('position').buffer;
  for (let at = 0; at < data.length; at += 3) {
    const [x, y, z, w] = vec4.transformMat4([], [data[at], data[at + 1], data[at + 2], 1], matrix);
    if (Math.abs(x) < w && Math.abs(y) < w && z > 0 && z < w) return true;
  }
  return false;
}

function checkFrame({ scene, view }, drawn) {
  const eligible = scene.findAll((node) => node instanceof Mesh && node.shown && node.layers & (view.layers ?? -1));
  const bySlot = new Map(eligible.map((mesh) => [mesh[$slot], mesh]));
  const viewMatrix = view.camera.getViewMatrix([]);
  let previousRank = [-1];
  for (const { slot, rows, color, geometry, texture, pipeline } of drawn) {
    const mesh = bySlot.get(slot);
    expect(bySlot.delete(slot), 'drawn once, and only if it should be').toBe(true);
    const matrix = mesh.getWorldMatrix();
    const scale = Math.max(1, ...matrix.map(Math.abs));
    const error = Math.max(...rows.map((value, at) => Math.abs(value - matrix[(at % 4) * 4 + (at >> 2)])));
    expect(error / scale).toBeLessThan(1e-5);
    const isBlended = mesh.material.alphaMode === 'blend';
    expect([geometry, color, texture, pipeline.colors[0].blend !== null, pipeline.frontFace]).toEqual([
      mesh.primitive.name,
      mesh.material.color,
      mesh.material.colorMap?.name ?? null,
      isBlended,
      mat4.determinant(matrix) < 0 ? 'cw' : 'ccw',
    ]);

    const { min, max } = mesh.primitive.bounds;
    const centre = vec3.transformMat4([], vec3.lerp([], min, max, 0.5), mat4.multiply([], viewMatrix, matrix));
    const rank = [Number(isBlended), mesh.renderOrder, isBlended ? centre[2] : 0];
    const step = rank.map((value, at) => value - previousRank[at]).find((change) => Math.abs(change) > 1e-3);
    expect(step ?? 0, 'opaque first, then by order, then from far to near').toBeGreaterThanOrEqual(0);
    previousRank = rank;
  }
  const toClip = mat4.multiply([], view.camera.projectionMatrix, viewMatrix);
  expect([...bySlot.values()].filter((mesh) => seesAVertex(mesh, toClip))).toEqual([]);
}

test('after any edits, a frame draws what a naive walk would, and disposal leaves nothing', async () => {
  const edit = fc.tuple(
    fc.constantFrom('spawn', ...Object.keys(EDITS)),
    fc.integer({ min: 1, max: 2 ** 30 }),
    fc.boolean(),
  );
  let instancesChecked = 0;
  const property = fc.asyncProperty(fc.array(edit, { minLength: 20, maxLength: 60 }), async (edits) => {
    const { renderer, device } = await RecordingRenderer.open();
    const world = createWorld();
    for (const [name, seed, endsFrame] of edits) {
      let state = seed;
      const number = (low, high) => {
        state = (state * 48271) % 2147483647;
        return low + ((high - low) * state) / 2147483647;
      };
      EDITS[name](world, (list) => list[Math.floor(number(0, list.length))], number);
      if (!endsFrame) continue;
      flushPendingDisposals();
      world.nodes = world.nodes.filter((node) => !node.disposed);
      renderer.render(world.scene, [world.view]);
      checkFrame(world, device.drawn);
      instancesChecked += device.drawn.length;
    }
    world.scene.dispose();
    renderer.dispose();
    flushPendingDisposals();
    expect(device.live.size).toBe(0);
  });
  await fc.assert(property, { seed: 20261225, numRuns: 150 });
  expect(instancesChecked).toBeGreaterThan(10_000);
});
