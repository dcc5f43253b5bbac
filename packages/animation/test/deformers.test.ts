import {
  AnimationClip,
  createMorphTable,
  deformMesh,
  findMorphWeights,
  MorphWeights,
  Skeleton,
} from '@tickwork/animation';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { createPlane, Mesh, Primitive, raycast, SceneNode, UnlitMaterial } from '@tickwork/scene';
import * as three from 'three';
import { expect, test } from 'vitest';
import { createDeformFrame, createSkinnedCharacter, farthestFrom } from './support/deformed.js';
import { codeOf, createRandom, largestDifference, randomTracks, useApp } from './support/rig.js';
import { toThreeNode, worldPositions } from './support/three-oracle.js';

const rig = useApp();

const MORPH_TRACK = { node: 'body', property: 'weights', times: [0, 2], values: [0, 1, -2, 2, 0, 1] };

function spawn(seed, options) {
  const random = createRandom(seed);
  const tracks = [...randomTracks(random), ...(options?.isMorphed === false ? [] : [MORPH_TRACK])];
  const character = createSkinnedCharacter(random, [new AnimationClip({ tracks })], options);
  rig.app.scene.add(character.hero);
  return character;
}

const positionsOf = (mesh) => [...mesh.deformer.computeWorldPositions(mesh)];

test('morphed and skinned vertices are where three.js puts them', () => {
  const { hero, meshes, bones, morphWeights, data, targets } = spawn(1);
  const geometry = new three.BufferGeometry();
  geometry.setAttribute('position', new three.Float32BufferAttribute(data.position, 3));
  geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(data.joints, 4));
  geometry.setAttribute('skinWeight', new three.Float32BufferAttribute(data.weights, 4));
  geometry.morphAttributes.position = targets.map(({ position }) => new three.Float32BufferAttribute(position, 3));
  geometry.morphTargetsRelative = true;
  const theirs = new three.SkinnedMesh(geometry);
  theirs.normalizeSkinWeights();
  const bonesNow = () => {
    const root = toThreeNode(hero);
    root.updateMatrixWorld();
    return bones.map(({ name }) => root.getObjectByName(name));
  };
  theirs.bind(new three.Skeleton(bonesNow()));

  hero.setPosition(3, 0, -2).setEuler(0.3, 1, 0).animation.play(0, { time: 0.9 });
  // The skinned mesh's own transform counts for nothing.
  meshes[0].setPosition(50, 0, 0).setScale(0);
  theirs.skeleton.bones = bonesNow();
  theirs.morphTargetInfluences = [0.9, 0.55, -0.65];
  expect(largestDifference(morphWeights.values, theirs.morphTargetInfluences)).toBeLessThan(1e-12);
  expect(largestDifference(positionsOf(meshes[0]), worldPositions(theirs))).toBeLessThan(1e-4);
  expect(largestDifference(positionsOf(meshes[0]), data.position)).toBeGreaterThan(3);
});

test.each([{}, { isSkinned: false }, { isMorphed: false }])(
  'the culling sphere of %j holds every vertex',
  (options) => {
    const { frame, begin } = createDeformFrame();
    for (let seed = 0; seed < 30; seed++) {
      const { hero, meshes } = spawn(seed, options);
      hero
        .setPosition(100, -20, 5)
        .setScale(1, -2, 0.5)
        .animation.play(0, { time: seed / 15 });
      begin(rig.app.scene);
      meshes[0].deformer.update(meshes[0], frame);
      expect(frame.sphere[3]).toBeGreaterThanOrEqual(farthestFrom(frame.sphere, meshes[0]));
      const onDemand = meshes[0].deformer.computeWorldSphere(meshes[0], null, new Float32Array(4));
      expect(largestDifference(onDemand, frame.sphere)).toBeLessThan(1e-3);
    }
  },
);

test('meshes of one skeleton share its rows, and targets without weight take none', () => {
  const { frame, begin } = createDeformFrame();
  const { meshes, morphWeights } = spawn(1);
  morphWeights.set('frown', 1);
  begin(rig.app.scene);
  for (const mesh of meshes) mesh.deformer.update(mesh, frame);
  expect(frame.rows.count).toBe(4 * 3 + 2 * 2);
});

function createBanner() {
  const primitive = createPlane({ width: 2 });
  primitive.set({ joints: new Uint8Array(16), weights: new Uint8Array(16).map((_, at) => (at % 4 ? 0 : 200)) });
  const banner = rig.app.scene.add(new Mesh(primitive, new UnlitMaterial()));
  const bone = rig.app.scene.add(new SceneNode());
  deformMesh(banner, { skeleton: new Skeleton([bone]) });
  return { banner, bone };
}

test('bounds and picking follow a bone that travels 100 m', () => {
  const { banner, bone } = createBanner();
  bone.setPosition(100, 0, 0).setScale(2);
  expect(banner.getWorldBounds()).toEqual({ min: [98, -2, 0], max: [102, 2, 0] });
  expect(raycast(rig.app.scene, { origin: [101.5, 0, 5], direction: [0, 0, -1] })?.distance).toBe(5);
  expect(raycast(rig.app.scene, { origin: [0, 0, 5], direction: [0, 0, -1] })).toBe(null);
});

test("the sphere follows edited vertices, a material's margin and a joint that left the scene", () => {
  const { frame, begin } = createDeformFrame();
  const { banner, bone } = createBanner();
  const sphere = () => begin(rig.app.scene) ?? (banner.deformer.update(banner, frame) >= 0 && [...frame.sphere]);
  expect(sphere()[3]).toBeCloseTo(Math.SQRT2, 4);
  banner.primitive.update('position', [-3, -4, 0, 3, 4, 0]);
  expect(sphere()[3]).toBeCloseTo(5, 4);
  banner.material.boundsMargin = 1;
  expect(sphere()[3]).toBeCloseTo(Math.hypot(4, 5, 1), 4);
  bone.removeFromParent().x = 7;
  flushPendingDisposals();
  expect(sphere()[0]).toBe(7);
});

test('a clone has its own skeleton and weights, shared among its meshes, and outlives the original', () => {
  const { hero, meshes, morphWeights } = spawn(2);
  const atRest = positionsOf(meshes[0]);
  hero.animation.play(0, { time: 0.5 });
  const twin = rig.app.scene.add(hero.clone());
  const [body, cloak] = [twin.find('body'), twin.find('cloak')];
  expect(body.deformer.skeleton).toBe(cloak.deformer.skeleton);
  expect(findMorphWeights(body)).toBe(findMorphWeights(cloak));
  expect(findMorphWeights(body)).not.toBe(morphWeights);
  expect(body.primitive).toBe(meshes[0].primitive);
  expect(body.deformer.shader).toBe(meshes[0].deformer.shader);

  rig.app.step(0.25);
  const moving = positionsOf(meshes[0]);
  expect(positionsOf(body)).toEqual(moving);
  twin.animation.stop();
  expect(positionsOf(meshes[0])).toEqual(moving);
  hero.removeFromParent();
  rig.app.step(0.25);
  expect([meshes[0].deformer.disposed, positionsOf(body)]).toEqual([true, atRest]);
});

test('a mesh cloned without its bones follows the same skeleton', () => {
  const { meshes } = spawn(3);
  expect(rig.app.scene.add(meshes[0].clone()).deformer.skeleton).toBe(meshes[0].deformer.skeleton);
});

test('a skinned mesh that hangs from its own bone is freed with it', () => {
  const { banner, bone } = createBanner();
  bone.add(banner);
  bone.removeFromParent();
  flushPendingDisposals();
  expect([bone.disposed, banner.disposed]).toEqual([true, true]);
});

test('morph weights blend with their rest values, add in additive layers, and come back', () => {
  const { hero, morphWeights } = spawn(4);
  const group = hero.add(new SceneNode({ name: 'face' }));
  group.add(hero.find('cloak'));
  const clip = hero.clips.add(new AnimationClip({ tracks: [{ ...MORPH_TRACK, node: 'face' }] }));
  morphWeights.set('smile', 4);
  hero.animation.play(clip, { time: 1, weight: 0.5 });
  expect([...morphWeights.values]).toEqual([2.5, 0.25, -0.25]);
  hero.animation.addLayer({ additive: true }).play(clip, { time: 1 });
  expect([...morphWeights.values]).toEqual([3.5, -0.25, 1.25]);
  hero.animation.stop();
  expect([...morphWeights.values]).toEqual([4, 0, 0]);
});

test('a weights track of the wrong length is skipped with a warning', () => {
  const { hero, morphWeights } = spawn(4);
  hero.animation.play(new AnimationClip({ tracks: [{ ...MORPH_TRACK, values: [1, 1] }] }));
  expect([...morphWeights.values]).toEqual([0, 0, 0]);
  expect(rig.logs.splice(0)).toEqual([expect.stringContaining('1 morph targets on "body"')]);
});

test('a morph target takes memory only for the run of vertices that it moves', () => {
  const position = new Float32Array(30_000).fill(1, 600, 630);
  const table = createMorphTable(10_000, [{ position }, { position }, {}]);
  expect(table.data.byteLength).toBeLessThan(600);
  table.dispose();
});

test('geometry that does not fit its skeleton or weights is refused', () => {
  const { meshes, bones } = spawn(5);
  const plain = rig.app.scene.add(new Mesh(new Primitive({ position: [0, 0, 0] }), new UnlitMaterial()));
  const { deformer } = meshes[0];
  expect(() => deformMesh(meshes[0], { skeleton: new Skeleton(bones.slice(2)) })).toThrow(/joint 3.*has 2 joints/);
  expect(() => deformMesh(meshes[0], { morphWeights: new MorphWeights(2) })).toThrow(/3 morph targets for 2 weights/);
  expect(meshes[0].deformer).toBe(deformer);
  expect(codeOf(() => deformMesh(plain, { skeleton: new Skeleton(bones) }))).toBe('INVALID_GEOMETRY');
  expect(codeOf(() => deformMesh(plain, { morphWeights: new MorphWeights(1) }))).toBe('INVALID_GEOMETRY');
  expect(codeOf(() => deformMesh(plain, {}))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new Skeleton([]))).toBe('INVALID_SKELETON');
  expect(codeOf(() => new Skeleton(bones, new Float32Array(16)))).toBe('INVALID_SKELETON');
  expect(codeOf(() => Skeleton.fromPose([bones[0].setScale(0)], plain))).toBe('INVALID_SKELETON');
  expect(codeOf(() => createMorphTable(2, [{ position: [0, 0, 0] }]))).toBe('INVALID_GEOMETRY');
  expect(codeOf(() => createMorphTable(1, [{ normal: [0, Number.NaN, 0] }]))).toBe('INVALID_GEOMETRY');
  expect(codeOf(() => createMorphTable(1, [{ POSITION: [0, 0, 0] }]))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new MorphWeights(['smile']).set('grin', 1))).toBe('UNKNOWN_MORPH_TARGET');
  expect(codeOf(() => new MorphWeights(1).set(0, Number.NaN))).toBe('RangeError');
});
