import { Application } from '@tickwork/app';
import { AUDIO_CLIP, AudioMixer, SoundSource } from '@tickwork/audio';
import { Levels } from '@tickwork/levels';
import { ParticleEmitter } from '@tickwork/particles';
import { PhysicsWorld } from '@tickwork/physics';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import * as engine from '@tickwork/scene';
import {
  createBox,
  createSphere,
  defineSchema,
  Fog,
  Mesh,
  PbrMaterial,
  Primitive,
  property,
  Scene,
  SceneNode,
  stableIdOf,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { saveScene } from '@tickwork/scene-files';
import {
  AnimatedSprite,
  FlipBook,
  SPRITE_ATLAS,
  Sprite,
  SpriteLayer,
  sliceGrid,
  Text,
  TILE_MAP,
  Tile,
  TileLayer,
} from '@tickwork/sprites';
import { byLength } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, Follow, fileOf, PIXEL } from './support.js';

const pixels = () =>
  new Texture({ data: Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8), width: 2, height: 1 }, { magFilter: 'nearest' });

async function startWorld(World) {
  const physics = new World();
  onTestFinished(() => physics.dispose());
  await physics.initialize();
  return physics;
}

test('a file has ids, options and colours that a person can read, and no defaults', async () => {
  const { keep, save } = createProject();
  const scene = keep(new Scene());
  scene.add(new Mesh(createBox({ width: 2 }), new PbrMaterial({ color: '#c84' }), { name: 'Old crate' })).y = 1;
  expect(await save(scene)).toMatchInlineSnapshot(`
    "{
      "format": "tickwork-scene",
      "version": 1,
      "resources": [
        {
          "id": "box",
          "make": "createBox",
          "options": {
            "width": 2
          }
        },
        {
          "id": "pbr-material",
          "type": "PbrMaterial",
          "properties": {
            "color": "#cc8844"
          }
        }
      ],
      "nodes": [
        {
          "id": "root",
          "type": "Scene"
        },
        {
          "id": "old-crate",
          "type": "Mesh",
          "properties": {
            "name": "Old crate",
            "position": [0, 1, 0],
            "primitive": "box",
            "material": "pbr-material"
          }
        }
      ]
    }
    "
  `);
});

test('every class of a 3D scene comes back with the values that it had', async () => {
  const { keep, roundTrip } = createProject();
  const scene = keep(new Scene());
  scene.fog = new Fog({ color: '#123', near: 200, far: 300 });
  scene.shadows = new engine.Shadows({ cascades: 1 });
  scene.environment = engine.createStudioEnvironment({ intensity: 0.5 });
  for (const type of [engine.AmbientLight, engine.DirectionalLight, engine.PointLight, engine.SpotLight])
    scene.add(new type({ color: [3, 2, 0.1], intensity: 7 }));
  for (const type of [engine.PerspectiveCamera, engine.OrthographicCamera, engine.ScreenCamera])
    scene.add(new type()).setEuler(1, 2, 3);
  const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';
  const materials = [
    new UnlitMaterial({ colorMap: pixels(), opacity: 0.3 }),
    new engine.PhysicalMaterial({ transmission: 1, attenuationDistance: 3 }),
    new engine.SpecularGlossinessMaterial({ doubleSided: true }),
    new engine.ShaderMaterial({ surface, parameters: { glow: '#f73', time: 2 } }),
  ];
  const edited = createBox().update('position', [9, 9, 9]);
  const shapes = [
    createSphere({ segments: 4 }).set({ normal: null }),
    edited,
    new Primitive({ position: [0, 0, 0, 0.1, 0, 0, 0, 1, 0] }),
    engine.createCapsule(),
  ];
  for (const [index, material] of materials.entries()) scene.add(new Mesh(shapes[index], material)).tint = '#8040c080';
  scene.add(new ParticleEmitter({ rate: 5, size: [1, 2], duration: Infinity, blendMode: 'additive' }));
  scene.userData.mixed = { $ref: 'text', far: Infinity, bytes: Int16Array.of(-1), node: scene.children[0] };

  const { copy, json } = await roundTrip(scene);
  const valuesOf = (object) => {
    const schema = engine.schemaOf(object);
    const open = (target) =>
      target instanceof SceneNode ? 'node' : engine.schemaOf(target) ? valuesOf(target) : target.constructor.name;
    return [
      schema.name,
      ...[...schema.properties]
        .filter(([name]) => name !== 'userData')
        .map(([name, each]) => each.copy(schema.get(object, name), open)),
    ];
  };
  expect(copy.findAll(() => true).map(valuesOf)).toEqual(scene.findAll(() => true).map(valuesOf));
  expect(copy.userData.mixed).toEqual({
    $ref: 'text',
    far: Infinity,
    bytes: Int16Array.of(-1),
    node: copy.children[0],
  });
  const meshes = copy.findAll((node) => node.constructor === Mesh);
  for (const [index, { primitive }] of meshes.entries()) {
    for (const name of ['position', 'normal'])
      expect(primitive.getAttribute(name)?.buffer.data).toEqual(shapes[index].getAttribute(name)?.buffer.data);
  }
  expect(meshes[0].material.colorMap.image.source.data).toEqual(Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8));
  expect(json.resources).toContainEqual({
    id: 'sphere',
    make: 'createSphere',
    options: { segments: 4 },
    without: ['normal'],
  });
});

test('2D nodes come back, with atlases and maps by URL', async () => {
  const { keep, roundTrip, assets, scope } = createProject();
  const layer = keep(new SpriteLayer({ snapToPixels: true }));
  const frames = sliceGrid(pixels(), { width: 1 });
  layer.add(new Sprite((await assets.fetch(SPRITE_ATLAS, 'atlas.json', { scope })).getFrame('dot'), { flipX: true }));
  layer.add(new Sprite(await assets.fetchTexture('dot.png', { magFilter: 'nearest' })));
  layer.add(new AnimatedSprite(new FlipBook(frames), { speed: 2 }));
  layer.add(new Text('Grüße\n"$"', { fontSize: 9 }));
  layer
    .add(new TileLayer({ name: 'own', grid: { tileWidth: 1, tileHeight: 1 }, columns: 2, rows: 2 }))
    .setTile(1, 1, new Tile(frames[1], { type: 'ice' }), { flipY: true });
  const vast = { name: 'vast', grid: { tileWidth: 1, tileHeight: 1 }, columns: 3000, rows: 2000 };
  layer.add(new TileLayer(vast)).setTile(2999, 7, new Tile(frames[0], { id: 5 }));
  const map = layer.add(await assets.fetch(TILE_MAP, 'map.tmj'));
  expect((await roundTrip(layer)).json.nodes.at(-1)).toMatchObject({ instance: 'map' });
  const ground = map.getTileLayer('ground');
  ground.setTile(1, 0, ground.getTile(0, 0), { flipX: true });

  const { copy, json } = await roundTrip(layer);
  expect(json.resources).toContainEqual({ id: 'dot', of: 'atlas', part: 'frames/dot' });
  expect(copy.children.map((node) => node.constructor)).toEqual(layer.children.map((node) => node.constructor));
  expect(copy.children[1].frame.texture.sampling.magFilter).toBe('nearest');
  expect(copy.children[3].text).toBe('Grüße\n"$"');
  expect([copy.find('own').getTile(1, 1).type, copy.find('own').getFlips(1, 1).flipY]).toEqual(['ice', true]);
  expect(copy.find('vast').getTile(2999, 7).id).toBe(5);
  expect(copy.find('ground').getFlips(1, 0).flipX).toBe(true);
});

test("a model's instance is its URL and what was changed", async () => {
  const { keep, roundTrip, assets, scope } = createProject();
  const model = await assets.fetchModel('car.gltf', { scope });
  const root = keep(new SceneNode());
  const car = root.add(model.instantiate());
  car.name = 'car';
  car.variant = 'rusty';
  car.animation.play('Open', { speed: 2, loop: false });
  const clone = root.add(car.clone());
  const [front, back] = car.findAll('Wheel');
  front.removeFromParent();
  car.find('Door').add(back).z = 3;
  car.find('Body').insertBefore(new SceneNode({ name: 'Aerial' }), car.find('Door'));
  model.materials.find(({ name }) => name === 'Rust').roughness = 0.25;

  const { copy, json } = await roundTrip(root);
  expect(json.resources).toMatchObject([
    { asset: 'model', url: 'car.gltf' },
    { of: json.resources[0].id, part: 'materials/Rust', properties: { roughness: 0.25 } },
  ]);
  const outline = (node) => [node.name, node.z, node.material?.roughness, node.children.map(outline)];
  expect(copy.children.map(outline)).toEqual([car, clone].map(outline));
  expect(copy.children[0].animation.current).toMatchObject({ speed: 2, loop: false });
  expect(json.nodes).toHaveLength(7);
});

test("hooks come back with their values, on a model's material too", async () => {
  const { assets, scope, keep, roundTrip } = createProject();
  const model = await assets.fetchModel('car.gltf', { scope });
  const root = keep(new SceneNode());
  const paint = root.add(model.instantiate()).find('Wheel').material;
  const snow = new engine.MaterialHook({
    surface: 'fn surface(base: Surface, fragment: Fragment, material: Material) -> Surface { return base; }',
    parameters: { depth: 1, shine: '#8af' },
    maps: { flakes: 'linear' },
  });
  paint.hooks = [snow];
  paint
    .setParameter('depth', 0.25)
    .setMap('flakes', pixels())
    .setMapTransform('flakes', { scale: [2, 3] });
  root.add(new Mesh(createBox(), new engine.PhysicalMaterial({ clearcoat: 1, hooks: [snow] })));

  const { copy, json } = await roundTrip(root);
  const [wheel, box] = [copy.find('Wheel').material, copy.children[1].material];
  expect(json.resources.filter(({ type }) => type === 'MaterialHook')).toHaveLength(1);
  expect([wheel.getNumber('depth'), box.getNumber('depth'), box.clearcoat]).toEqual([0.25, 1, 1]);
  expect([wheel.getMap('flakes').image.width, wheel.getMapTransform('flakes').scale]).toEqual([2, [2, 3]]);
  expect([wheel.definition === paint.definition, wheel.getVector('shine')]).toEqual([true, paint.getVector('shine')]);
});

test("attributes of the user's come back, on a shape that a function made too", async () => {
  const { keep, roundTrip } = createProject();
  const flow = [1, 2, 3, 4, 5, 6, 7, 8];
  const primitive = engine.createPlane().set({ attributes: { flow } });
  const { copy } = await roundTrip(keep(new Mesh(primitive, new UnlitMaterial())));
  const { components, buffer } = copy.primitive.getAttribute('flow');
  expect([components, [...buffer.data]]).toEqual([2, flow]);
});

const WHEEL = fileOf(
  [
    { id: 'root', type: 'Mesh', properties: { primitive: 'ball', material: 'rubber' }, body: { mass: 2 } },
    { id: 'cap', properties: { name: 'cap' } },
    { id: 'follow', type: 'Follow', parent: 'cap', properties: { target: 'root' } },
  ],
  [
    { id: 'ball', make: 'createSphere' },
    { id: 'rubber', type: 'UnlitMaterial' },
  ],
);
const CART = fileOf(
  [
    { id: 'root' },
    { id: 'left', instance: 'wheel' },
    { id: 'right', instance: 'wheel', body: { mass: 5 } },
    { id: 'right/cap', properties: { visible: false } },
  ],
  [{ id: 'wheel', asset: 'scene', url: 'wheel.json' }],
);

test('nested prefabs keep only their overrides, and follow changes to their files', async () => {
  const { keep, roundTrip, load, fetch, files, assets } = createProject({ 'wheel.json': WHEEL, 'cart.json': CART });
  const physics = await startWorld(PhysicsWorld);
  const root = keep(new SceneNode());
  const cart = root.add(await load('cart.json', { physics }));
  const [left, right] = cart.children;
  expect(
    cart
      .findAll(() => true)
      .map(stableIdOf)
      .slice(0, 4),
  ).toEqual(['cart', 'cart/left', 'cart/left/cap', 'cart/left/follow']);
  expect(
    [left, right].map((wheel) => [
      physics.getBody(wheel).mass,
      wheel.firstChild.visible,
      wheel.firstChild.firstChild.target === wheel,
    ]),
  ).toEqual([
    [2, true, true],
    [5, false, true],
  ]);
  expect((await roundTrip(cart, { physics })).json).toEqual({ ...CART });

  left.firstChild.firstChild.target = right;
  right.firstChild.visible = true;
  left.material.color = '#f00';
  physics.getBody(left).dispose();
  const { json, text } = await roundTrip(root, { physics });
  expect(json.nodes.slice(2)).toEqual([
    { id: 'cart/left', body: null },
    { id: 'cart/left/follow', properties: { target: 'cart/right' } },
    { id: 'cart/right/cap', properties: { visible: true } },
  ]);
  expect(json.resources.at(-2)).toEqual({
    id: 'rubber',
    of: 'wheel',
    part: 'rubber',
    properties: { color: '#ff0000' },
  });
  expect(assets.pendingCount).toBe(0);

  files['wheel-2.json'] = fileOf([WHEEL.nodes[0], { id: 'cap', properties: { name: 'hub' } }], WHEEL.resources);
  files['cart-2.json'] = { ...CART, resources: [{ ...CART.resources[0], url: 'wheel-2.json' }] };
  const newer = keep(
    (await fetch('saved.json', { text: text.replace('cart.json', 'cart-2.json') })).instantiate({ physics }),
  );
  expect(newer.findAll('hub').map(({ visible }) => visible)).toEqual([true, true]);
  expect((await roundTrip(newer, { physics })).json.nodes).toContainEqual(json.nodes[3]);
});

test.each([PhysicsWorld, PhysicsWorld2D])(
  'bodies, characters and joints of %o move as those that were saved',
  async (World) => {
    const { keep, save, fetch } = createProject();
    const isFlat = World === PhysicsWorld2D;
    const [physics, otherPhysics] = [await startWorld(World), await startWorld(World)];
    const scene = keep(new Scene());
    const add = (x, y) => scene.add(new Mesh(createBox(), new UnlitMaterial())).setPosition(x, y, 0);
    const slab = isFlat
      ? { type: 'box', width: 40, height: 1, rotation: 0.1 }
      : { type: 'box', width: 40, height: 1, depth: 9, rotation: [0, 0, 0.05, 1] };
    physics.addBody(add(0, -3), {
      type: 'fixed',
      collider: { type: 'compound', shapes: [slab, { ...slab, position: [0, -2, 0] }] },
    });
    const bob = physics.addBody(add(2, 3), { mass: 2, velocity: [0, 1, 0] });
    physics.addJoint(bob, null, {
      type: 'revolute',
      anchor: [0, 3, 0],
      limits: [-1, 1],
      ...(!isFlat && { axis: [0, 0, 1] }),
    });
    physics.addJoint(physics.addBody(add(4, 3)), bob, { type: 'spring', stiffness: 30 });
    if (!isFlat)
      physics
        .addJoint(physics.addBody(add(-9, 3)), null, { type: 'spherical', anchor: [-8, 3, 1] })
        .setLimits([-0.2, 0.2], 'z');
    physics.addCharacter(add(-4, 0), { height: 2, offset: 0.25, maxSlope: 0.6 });
    // Its collider was fitted before it had the child.
    physics.addBody(add(9, 0)).node.add(new Mesh(createBox({ width: 3 }), new UnlitMaterial()));

    const text = await save(scene, { physics });
    expect(text).toContain('"maxSlope": 0.6');
    const copy = keep((await fetch('saved.json', { text })).instantiate({ physics: otherPhysics }));
    expect(await save(copy, { physics: otherPhysics })).toBe(text);
    for (let step = 0; step < 60; step++) for (const world of [physics, otherPhysics]) world.step(1 / 60);
    const places = (root) => root.children.flatMap((node) => node.getPosition());
    expect(bob.node.y).toBeLessThan(2.5);
    expect(places(copy)).toEqual(places(scene).map((value) => expect.closeTo(value, 3)));
  },
);

test('a file fills a level with its look, its sounds and behaviours that run', async () => {
  const { assets, fetch, save } = createProject({
    'docks.json': fileOf(
      [
        { id: 'root', type: 'Level', properties: { name: 'docks', fog: 'fog' } },
        { id: 'gull', properties: { name: 'gull' } },
        { id: 'follow', parent: 'gull', type: 'Follow', properties: { target: 'waves', speed: 2 } },
        { id: 'waves', type: 'SoundSource', properties: { position: [9, 0, 0], loop: true, clip: 'clip' } },
      ],
      [
        { id: 'clip', asset: 'audio-clip', url: 'step.wav' },
        { id: 'fog', type: 'Fog', properties: { near: 3 } },
      ],
    ),
  });
  const levels = new Levels({ docks: async (level) => (await fetch('docks.json')).instantiate({ into: level }) });
  const app = new Application({ assets, plugins: [levels, new AudioMixer()] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  const level = await levels.open('docks');
  expect(JSON.parse(await save(level))).toEqual(
    await await assets.fetch({ name: 'json', loader: (context) => context.readJson() }, 'docks.json'),
  );
  const source = level.find((node) => node instanceof SoundSource);
  expect([app.scene.fog.near, source.sound?.clip === source.clip, assets.hasLoader(AUDIO_CLIP)]).toEqual([
    3,
    true,
    true,
  ]);
  app.start();
  app.step(1 / 60);
  const { x } = level.find('gull');
  expect(x).toBeGreaterThanOrEqual(2);
  level.find((node) => node instanceof Follow).removeFromParent();
  source.removeFromParent();
  app.step(1 / 60);
  expect([level.find('gull').x, source.sound]).toEqual([x, null]);
});

test('unknown types, fields and properties survive, with the resources that only they use', async () => {
  const original = {
    ...fileOf(
      [
        { id: 'root', editor: { folded: true } },
        {
          id: 'lake',
          type: 'Water',
          version: 3,
          properties: { position: [0, 2, 0], foam: 'white' },
          body: { type: 'fixed' },
        },
        { id: 'duck', parent: 'lake', type: 'Mesh', properties: { primitive: 'box', material: 'fur' } },
        { id: 'lamp', type: 'PointLight', properties: { range: 3, flicker: [1, 2] } },
        { id: 'tree', instance: 'plant' },
        { id: 'tree/leaf', removed: true },
      ],
      [
        { id: 'box', make: 'createBox' },
        { id: 'fur', type: 'FurMaterial', properties: { length: 2 } },
        { id: 'plant', asset: 'l-system', url: 'oak.txt' },
        { id: 'unused', make: 'createTorus', options: { hole: 1 } },
        { id: 'white', type: 'UnlitMaterial' },
      ],
    ),
    author: 'me',
  };
  const { load, roundTrip, warnings } = createProject({ 'lake.json': original });
  const root = await load('lake.json');
  expect(warnings.join()).toContain('/nodes/1/type');
  root.firstChild.y = 5;
  original.nodes[1].properties.position[1] = 5;
  expect((await roundTrip(root)).json).toEqual(original);
});

test('adding a node changes no other line', async () => {
  const { keep, save } = createProject();
  const root = keep(new SceneNode());
  const add = () => root.insertBefore(new Mesh(createBox(), new UnlitMaterial()), root.firstChild);
  add();
  const before = JSON.parse(await save(root));
  add();
  const after = JSON.parse(await save(root));
  expect(after.nodes.at(-1)).toEqual(before.nodes[1]);
  expect(after.resources).toEqual(expect.arrayContaining(before.resources));
});

test("a class's old values are migrated, and the children of its constructor are not made twice", async () => {
  class Door extends SceneNode {
    static schema = defineSchema(
      this,
      'Door',
      { radians: property.number(0) },
      { version: 2, migrate: ({ turns }) => ({ radians: turns * 2 * Math.PI }) },
    );
    radians = 0;
    handle = this.add(new SceneNode({ name: 'handle' }));
  }
  const { keep, fetch, save } = createProject({
    'door.json': fileOf([{ id: 'root', type: 'Door', properties: { turns: 0.5 } }]),
  });
  const door = keep((await fetch('door.json', { types: [Door] })).instantiate());
  door.handle.x = 4;
  const copy = keep((await fetch('saved.json', { types: [Door], text: await save(door) })).instantiate());
  expect([copy.radians, copy.children.length, copy.handle.x]).toEqual([Math.PI, 1, 4]);
});

test('what a file cannot hold is refused by name', async () => {
  class Hud extends SceneNode {}
  const { keep, save, assets } = createProject();
  const root = keep(new SceneNode({ name: 'town' }));
  root.add(new Hud({ name: 'score' })).add(new SceneNode({ name: 'child' }));
  root.add(new ParticleEmitter({ name: 'smoke', sizeOverLife: (life) => life }));
  root.add(Object.assign(new Follow({ name: 'chase' }), { target: keep(new SceneNode({ name: 'stranger' })) }));
  root.add(new Mesh(createBox(), new UnlitMaterial({ colorMap: await assets.fetchTexture(new Blob([PIXEL])) })));
  root.userData.score = new Map();
  const losses = [];
  const text = await save(root, { onLoss: (problem) => losses.push(problem) });
  expect(losses).toMatchInlineSnapshot(`
    [
      "SceneNode "town": userData refers to a Map, which came from no URL and has no schema of its own.",
      "SceneNode "score" in "town" is a Hud, which has no schema of its own.",
      "ParticleEmitter "smoke" in "town": settings is or has a function.",
      "Follow "chase" in "town": target refers to SceneNode "stranger", which is not saved with it.",
      "TextureImage "blob": pixels are neither an array nor from a URL.",
      "Texture "blob": image refers to TextureImage "blob", which cannot be saved.",
      "UnlitMaterial: colorMap refers to Texture "blob", which cannot be saved.",
    ]
  `);
  expect(text).toContain('"child"');
  await expect(save(root)).rejects.toMatchObject({ code: 'CANNOT_SAVE', message: expect.stringContaining(losses[1]) });
  await expect(saveScene(root, {})).rejects.toThrow('{ physics }');
});

test('depth has no limit', async () => {
  const { keep, roundTrip } = createProject();
  const root = keep(new SceneNode());
  for (let depth = 0, node = root; depth < byLength(500, 20_000); depth++) node = node.add(new SceneNode());
  expect((await roundTrip(root)).copy.findAll(() => true)).toHaveLength(byLength(501, 20_001));
});
