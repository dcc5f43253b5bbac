import { AnimatedNode, AnimationSet, findMorphWeights, Skeleton } from '@tickwork/animation';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { $copyFor } from '../../animation/src/keys.js';
import { keep, watchLeaksAndLog } from './support/checks.js';
import { load, meshesOf, toJson, triangleDocument, worldPositionsOf } from './support/fixtures.js';

const logged = watchLeaksAndLog();

/** A triangle on the second of two joints that have one name, and which are roots of their own. */
function rigged({ times = [0, 2], values = [0, 0, 0, 4, 0, 0] } = {}) {
  const parts = triangleDocument();
  const { document, accessor, primitive, node, scene } = parts;
  const joints = [document.createNode('bone'), document.createNode('bone')];
  for (const joint of joints) scene.addChild(joint);
  node.setSkin(document.createSkin().addJoint(joints[0]).addJoint(joints[1]));
  primitive.setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(12).fill(1)));
  primitive.setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(12).fill(0.25)));
  const animate = (name, target, path, type, output) => {
    const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', new Float32Array(times)));
    sampler.setOutput(accessor(type, new Float32Array(output)));
    const channel = document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(sampler);
    document.createAnimation(name).addSampler(sampler).addChannel(channel);
  };
  animate('slide', joints[1], 'translation', 'VEC3', values);
  return { ...parts, joints, animate };
}

const firstX = (instance) => worldPositionsOf(meshesOf(instance)[0])[0];

test('instances play on their own, sharing primitives and clips, after the model is gone', async () => {
  const model = await load(rigged().document);
  const [first, second] = [keep(model.instantiate()), keep(model.instantiate())];
  expect([first instanceof AnimatedNode, first.clips instanceof AnimationSet]).toEqual([true, true]);
  expect(first.clips.get('slide')).toBe(model.clips[0]);
  model.dispose();
  flushPendingDisposals();
  first.animation.play('slide', { time: 0.5 });
  const third = keep(first.clone());
  third.animation.advance(1);
  expect([first, second, third].map(firstX)).toEqual([1, 0, 3]);
  expect(second.clips).toBe(first.clips);
  expect(meshesOf(second)[0].primitive).toBe(meshesOf(first)[0].primitive);
});

test('a clip is read only when it is played', async () => {
  const { document, animate, joints } = rigged();
  animate('grow', joints[0], 'scale', 'VEC3', [1, 1, 1, 2, 2, 2]);
  const model = await load(document);
  keep(model.instantiate()).animation.play('grow');
  expect(model.clips.map((clip) => clip.loaded)).toEqual([false, true]);
});

test("one file's clips play on another's rig by name", async () => {
  const [source, other] = [rigged(), rigged({ values: [0, 0, 0, 0, 0, 0] })];
  for (const { joints } of [source, other]) joints[1].setName('hand');
  const instance = keep((await load(other.document)).instantiate());
  instance.animation.play((await load(source.document)).clips[0], { time: 1 });
  expect(firstX(instance)).toBe(2);
});

test("a bone is found by name before an attachment's node or a scene of that name", async () => {
  const [source, other] = [rigged(), rigged()];
  for (const { joints } of [source, other]) joints[1].setName('head');
  other.scene.setName('head');
  const instance = keep((await load(other.document)).instantiate());
  const hammer = instance.find('bone').add(new SceneNode({ name: 'head' }));
  instance.animation.play((await load(source.document)).clips[0], { time: 1 });
  expect([instance.x, hammer.x, firstX(instance)]).toEqual([0, 0, 2]);
});

test('a clip reaches its last step when the stated end of its times has fewer digits than the key', async () => {
  const json = await toJson(rigged({ times: [0, 0.1] }).document);
  const [sampler] = json.animations[0].samplers;
  sampler.interpolation = 'STEP';
  json.accessors[sampler.input].max = [0.1];
  const instance = keep((await load(json)).instantiate());
  instance.animation.play('slide', { loop: 'clamp' });
  instance.animation.advance(1);
  expect(firstX(instance)).toBe(4);
});

test('the primitives of one mesh share their named morph weights, which a clip moves', async () => {
  const { document, accessor, primitive, mesh, node, animate } = rigged();
  const offsets = accessor('VEC3', new Float32Array(9).fill(8));
  primitive.addTarget(document.createPrimitiveTarget('smile').setAttribute('POSITION', offsets));
  mesh.addPrimitive(primitive.clone());
  animate('grin', node, 'weights', 'SCALAR', [0, 1]);
  const instance = keep((await load(document)).instantiate());
  instance.animation.play('grin', { time: 0.5 });
  expect(findMorphWeights(instance.find('triangle')).get('smile')).toBe(0.25);
  expect(meshesOf(instance).map((each) => worldPositionsOf(each)[0])).toEqual([2, 2]);
});

test.for([
  ['input', { times: [2, 1] }],
  ['output', { values: [0, 0, 0, Number.NaN, 0, 0] }],
])('bad keys cost their channel, and name its %s', async ([place, keys]) => {
  const { clips } = await load(rigged(keys).document);
  expect(clips[0].tracks).toEqual([]);
  expect(logged.splice(0)).toEqual([expect.stringContaining(`test.gltf at /animations/0/samplers/0/${place}: `)]);
});

test('channels without a node, or for weights that a node lacks, are skipped', async () => {
  const json = await toJson(rigged().document);
  const { channels } = json.animations[0];
  const [{ sampler, target }] = channels;
  channels.push({ sampler, target: { path: 'scale' } }, { sampler, target: { ...target, path: 'weights' } });
  expect((await load(json)).clips[0].tracks.map(({ property }) => property)).toEqual(['position']);
});

test('one mesh may be shown both without a skin and with one', async () => {
  const json = await toJson(rigged().document);
  // The first node to be read has no skin, whichever end reading starts from.
  delete json.nodes.find(({ mesh }) => mesh === 0).skin;
  json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, skin: 0 }) - 1, json.nodes.push({ mesh: 0 }) - 1);
  const instance = keep((await load(json)).instantiate());
  instance.animation.play('slide', { time: 1 });
  expect(meshesOf(instance).map((mesh) => worldPositionsOf(mesh)[0])).toEqual([0, 2, 0]);
});

test('many roots that share a skeleton go through it once for an instance', async () => {
  const json = await toJson(rigged().document);
  for (let count = 0; count < 20; count++) json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, skin: 0 }) - 1);
  const model = await load(json);
  const copyFor = vi.spyOn(Skeleton.prototype, $copyFor);
  const instance = keep(model.instantiate());
  const passes = new Set(copyFor.mock.calls.map(([copies]) => copies));
  copyFor.mockRestore();
  instance.animation.play('slide', { time: 1 });
  expect([passes.size, new Set(meshesOf(instance).map((mesh) => worldPositionsOf(mesh)[0]))]).toEqual([
    1,
    new Set([2]),
  ]);
});

test("a track for another scene's node moves no node of the same name", async () => {
  const { document, animate, joints } = rigged();
  const namesake = document.createNode('bone');
  document.createScene().addChild(namesake);
  animate('elsewhere', namesake, 'translation', 'VEC3', [5, 0, 0, 5, 0, 0]);
  const instance = keep((await load(document)).instantiate(0));
  instance.animation.play('elsewhere');
  expect(instance.findAll('bone').map(({ x }) => x)).toEqual(joints.map(() => 0));
});

test('a still model has no animations, and says so when asked to play', async () => {
  const model = await load(triangleDocument().document);
  expect(model.clips).toEqual([]);
  expect(() => keep(model.instantiate()).animation).toThrow(expect.objectContaining({ code: 'NOT_ANIMATED' }));
});
