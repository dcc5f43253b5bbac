import {
  AnimatedNode,
  AnimationClip,
  createMorphTable,
  deformMesh,
  findMorphWeights,
  MorphWeights,
  Skeleton,
} from '@tickwork/animation';
import { liveMemory } from '@tickwork/lifetime';
import {
  AmbientLight,
  createSphere,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  PoseStore,
  Primitive,
  Shadows,
  Texture,
} from '@tickwork/scene';
import { beforeEach, expect, test } from 'vitest';
import { compare } from '../support/picture.js';
import { expectAlike, onEachBackend } from '../support/stage.js';
import { createLimb, deformOnCpu } from './limb.js';

function createTexture(...texels) {
  return new Texture({ width: 2, height: 2, data: Uint8Array.from(texels.flatMap((texel) => [...texel, 255])) });
}

/** Shows every attribute that can be deformed. */
function createMaterial() {
  return new PbrMaterial({
    roughness: 0.6,
    colorMap: createTexture([255, 90, 40], [60, 255, 90], [90, 60, 255], [255, 255, 255]),
    normalMap: createTexture([220, 128, 215], [128, 220, 215], [200, 60, 205], [60, 200, 205]),
  });
}

onEachBackend(
  'deformed meshes',
  (rig) => {
    beforeEach(() => {
      rig.stage.add(new DirectionalLight({ intensity: 2 })).lookAt(-1, -0.6, -1);
      rig.stage.add(new AmbientLight({ intensity: 0.3 }));
    });

    function addLimb({ jointCount = 0, targetCount = 0, parts, quantized = false } = {}) {
      const limb = createLimb({ jointCount, targetCount, parts });
      const { attributes, targets, bones } = limb;
      const root = rig.stage.add(new AnimatedNode());
      if (bones.length > 0) root.add(bones[0]);
      const primitive = new Primitive(attributes);
      if (quantized) {
        const weights = Uint8Array.from(attributes.weights, (weight) => Math.round(weight * 200));
        primitive.set({ joints: Uint8Array.from(attributes.joints), weights });
      }
      if (targetCount > 0) primitive.set({ vertexTable: createMorphTable(primitive.vertexCount, targets) });
      const mesh = root.add(new Mesh(primitive, createMaterial(), { name: 'limb' }));
      const skeleton = jointCount > 0 ? Skeleton.fromPose(bones, mesh) : null;
      const morphWeights = targetCount > 0 ? new MorphWeights(targetCount) : null;
      deformMesh(mesh, { skeleton, morphWeights });
      return { ...limb, root, mesh, morphWeights };
    }

    function pose({ bones, morphWeights }) {
      for (const bone of bones.slice(1)) bone.setEuler(0.9 / bones.length, 1.5 / bones.length, 1.2 / bones.length);
      bones[0]?.setScale(1.3, 0.9, 0.7);
      morphWeights?.values.forEach((_, index, values) => {
        values[index] = index % 3 === 1 ? 0 : (index % 4 === 2 ? -0.4 : 1) / Math.sqrt(values.length);
      });
    }

    async function expectSameAsBaked(limb) {
      const { stage } = rig;
      const atRest = await stage.shoot();
      pose(limb);
      const deformed = await stage.shoot();
      limb.mesh.visible = false;
      const baked = new Mesh(new Primitive(deformOnCpu(limb)), limb.mesh.material);
      limb.root.add(baked);
      expectAlike(deformed, await stage.shoot());
      expect(compare(deformed, atRest).agreement).toBeLessThan(0.6);
    }

    test.each([
      { jointCount: 3 },
      { jointCount: 5, quantized: true },
      { jointCount: 700 },
      { targetCount: 1, parts: ['position'] },
      { targetCount: 1, parts: ['normal'] },
      { targetCount: 1, parts: ['tangent'] },
      { targetCount: 1, parts: ['uv'] },
      { targetCount: 1, parts: ['color'] },
      { targetCount: 120 },
      { jointCount: 300, targetCount: 40 },
    ])('with %j a mesh draws like geometry deformed beforehand', (options) => expectSameAsBaked(addLimb(options)));

    test('a mesh with all eight attributes, each in a buffer of its own, draws and follows its weights', async () => {
      const limb = addLimb({ jointCount: 3 });
      const { primitive } = limb.mesh;
      primitive.set({ uv1: limb.attributes.uv, weights: limb.attributes.weights.toReversed() });
      rig.stage.frame();
      const { buffer } = primitive.getAttribute('weights');
      buffer.data.set(limb.attributes.weights);
      buffer.markChanged();
      await expectSameAsBaked(limb);
    });

    test('a mirrored character draws like mirrored geometry', async () => {
      const limb = addLimb({ jointCount: 3, targetCount: 2 });
      limb.root.setScale(-1, 1, 1);
      await expectSameAsBaked(limb);
    });

    test('a root bone that travels 100 m takes the mesh along, and it is culled only where it is not', async () => {
      const { stage } = rig;
      const { bones } = addLimb({ jointCount: 3 });
      const atHome = await stage.shoot();
      bones[0].x += 100;
      expect(stage.frame().instances).toBe(0);
      stage.camera.x = 100;
      expectAlike(await stage.shoot(), atHome);
    });

    test('a morph takes no colour past 1, and leaves one that was brighter already', async () => {
      const { stage } = rig;
      const primitive = createSphere({ radius: 0.5 });
      const everywhere = (color) => new Float32Array(primitive.vertexCount * 4).map((_, at) => color[at % 4]);
      const mesh = stage.add(new Mesh(primitive, new PbrMaterial({ color: [0.3, 0.3, 0.3] })));
      primitive.set({ color: everywhere([1, 0.75, 2, 1]) });
      const expected = await stage.shoot();
      const vertexTable = createMorphTable(primitive.vertexCount, [{ color: everywhere([2, 0.25, 0, 0]) }]);
      primitive.set({ color: everywhere([0.5, 0.5, 2, 1]), vertexTable });
      deformMesh(mesh, { morphWeights: new MorphWeights(1) }).morphWeights.set(0, 1);
      expectAlike(await stage.shoot(), expected);
    });

    test('a morph target that carries a mesh into view shows it', async () => {
      const { stage } = rig;
      const primitive = createSphere({ radius: 0.5 });
      const mesh = stage.add(new Mesh(primitive, new PbrMaterial()));
      const atHome = await stage.shoot();
      const position = new Float32Array(primitive.vertexCount * 3).map((_, at) => (at % 3 === 0 ? 10 : 0));
      primitive.set({ vertexTable: createMorphTable(primitive.vertexCount, [{ position }]) });
      const { morphWeights } = deformMesh(mesh.setPosition(20, 0, 0), { morphWeights: new MorphWeights(1) });
      expect(stage.frame().instances).toBe(0);
      morphWeights.set(0, -2);
      expectAlike(await stage.shoot(), atHome);
    });

    test('copies play different clips in one draw from the same buffers, and removing one leaves the other', async () => {
      const { stage } = rig;
      const { root, bones } = addLimb({ jointCount: 3, targetCount: 1 });
      for (const [name, side] of [
        ['left', 1],
        ['right', -1],
      ]) {
        const tracks = [
          { node: bones[1], property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, 0, 0.6 * side, 0.8] },
          { node: 'limb', property: 'weights', times: [0, 1], values: [0, side] },
        ];
        root.clips.add(new AnimationClip({ name, tracks }));
      }
      root.setScale(0.5).setPosition(0.5, 0, 0).animation.play('right', { time: 0.8 });
      const alone = await stage.shoot();
      const memory = liveMemory('buffer');

      root.x = -0.5;
      const twin = stage.add(root.clone()).setPosition(0.5, 0, 0);
      root.animation.play('left', { time: 0.8 });
      const both = await stage.shoot();
      expect(stage.frame()).toMatchObject({ drawCalls: 1, instances: 2 });
      expect(liveMemory('buffer')).toBe(memory);
      expect([root, twin].map((copy) => findMorphWeights(copy).get(0))).toEqual([0.8, -0.8]);
      const rightHalf = ({ bytes, width }) => bytes.filter((_, at) => (at >> 2) % width >= width / 2);
      expect(rightHalf(both)).toEqual(rightHalf(alone));
      expect(compare(both, alone).agreement).toBeLessThan(0.7);

      root.removeFromParent();
      expect((await stage.shoot()).bytes).toEqual(alone.bytes);
      expect(root.disposed).toBe(true);
    });

    test('a skin follows bones that are drawn between two fixed steps', async () => {
      const { stage } = rig;
      const { bones } = addLimb({ jointCount: 3 });
      bones[1].setEuler(0, 0, 0.5);
      const halfway = await stage.shoot();
      const poses = new PoseStore();
      poses.track(bones[1].setEuler(0, 0, 0));
      poses.beginStep();
      bones[1].setEuler(0, 0, 1);
      poses.capture();
      expectAlike(await stage.shoot({ poses, alpha: 0.5 }), halfway);
    });

    test('a deformed mesh casts the shadow of its deformed shape, also from 100 m away', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 512, distance: 4 });
      const limb = addLimb({ jointCount: 3, targetCount: 2 });
      pose(limb);
      // The limb ends up behind the camera, so that only its shadow on the wall shows.
      limb.bones[0].setPosition(101.5, 0.2, 1.5);
      stage.camera.setPosition(100, 0, 0.5);
      stage.addPane(new PbrMaterial({ roughness: 1 }), 8).x = 100;
      const deformed = await stage.shoot();
      limb.mesh.visible = false;
      const unshadowed = await stage.shoot();
      stage.add(new Mesh(new Primitive(deformOnCpu(limb)), limb.mesh.material));
      expectAlike(deformed, await stage.shoot(), { share: 0.998 });
      expect(compare(deformed, unshadowed).agreement).toBeLessThan(0.9);
    });
  },
  { size: 96 },
);
