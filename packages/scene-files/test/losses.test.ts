// Each of these must come back from a file, or be refused by name.
import { PhysicsDebugMesh, PhysicsWorld } from '@tickwork/physics';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import {
  createBox,
  defineSchema,
  Material,
  Mesh,
  PbrMaterial,
  PointLight,
  property,
  Scene,
  SceneNode,
  UnlitMaterial,
} from '@tickwork/scene';
import { ImageLayer, MapLayer, ObjectLayer, TILE_MAP, TileLayer } from '@tickwork/sprites';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, fileOf, TYPES } from './support.js';

async function startWorld(World = PhysicsWorld) {
  const physics = new World();
  onTestFinished(() => physics.dispose());
  await physics.initialize();
  return physics;
}

function createMapProject() {
  const project = createProject();
  const map = structuredClone(project.files['map.tmj']);
  const objects = [1, 2, 3].map((id) => ({
    id,
    gid: 1,
    x: id,
    y: 5,
    width: 1,
    height: 1,
    rotation: id === 3 ? 90 : 0,
  }));
  map.layers.push({ type: 'objectgroup', name: 'things', offsetx: 4, parallaxx: 0.5, draworder: 'index', objects });
  project.files['map.tmj'] = map;
  return project;
}

test('of a loaded map only the edits are written, with tiles by their tileset', async () => {
  const { keep, roundTrip, assets } = createMapProject();
  const map = keep(new SceneNode()).add(await assets.fetch(TILE_MAP, 'map.tmj'));
  const [ground, things] = map.children;
  ground.setTile(1, 0, ground.getTile(0, 0), { flipX: true, turnThird: true }).setTile(0, 0, null);
  ground.offset = [3, 4];
  things.objects = [things.objects[0], { ...things.objects[2], name: 'moved', x: 9 }];

  const { copy, json } = await roundTrip(map.parent);
  expect(json.resources[0]).toEqual({ id: 'dots-0', of: 'map', part: 'tilesets/dots/0' });
  expect(json.nodes[2].tiles.changes).toEqual([
    [0, 0, '.'],
    [1, 0, '0xt'],
  ]);
  expect(json.nodes[3].objects).toMatchObject({ removed: [2, 3], added: [{ name: 'moved' }] });
  const [newGround, newThings] = copy.firstChild.children;
  const tile = copy.firstChild.tilesets[0].getTile(0);
  expect([newGround.getTile(0, 0), newGround.getTile(1, 0) === tile]).toEqual([null, true]);
  expect([newGround.getFlips(1, 0), newGround.getCellRectangle(0, 0).x]).toEqual([ground.getFlips(1, 0), 3]);
  const open = ({ tile: shown, ...fields }) => ({ ...fields, tile: shown.id });
  expect(newThings.objects.map(open)).toEqual(things.objects.map(open));
});

test('layers that the program made or copied come back', async () => {
  const { keep, roundTrip, assets } = createMapProject();
  const map = keep(await assets.fetch(TILE_MAP, 'map.tmj'));
  const group = keep(new MapLayer());
  group.add(map.getObjectLayer('things').clone());
  group.add(new TileLayer({ grid: map.grid, columns: 1, rows: 1 })).setTile(0, 0, map.tilesets[0].getTile(0));
  group.add(new ImageLayer(await assets.fetchTexture('dot.png'), [true, false])).parallaxOrigin = [7, 8];

  const [things, tiles, image] = (await roundTrip(group)).copy.children;
  expect(things).toBeInstanceOf(ObjectLayer);
  expect([things.offset, things.parallax, things.drawOrder]).toEqual([[4, 0], [0.5, 1], 'index']);
  expect(things.objects.map(({ x, sortOffset }) => [x, sortOffset])).toEqual(
    map.objects.map(({ x, sortOffset }) => [x, sortOffset]),
  );
  expect([tiles.getTile(0, 0) === things.objects[0].tile, image.parallaxOrigin]).toEqual([true, [7, 8]]);
});

test("a snapshot's state brings an object layer's objects back", async () => {
  const { keep, assets } = createMapProject();
  const layer = keep(await assets.fetch(TILE_MAP, 'map.tmj')).getObjectLayer('things');
  const all = layer.objects;
  const whole = layer.saveState();
  layer.objects = [all[1], { ...all[0], x: 40 }];
  const edited = layer.saveState();
  layer.loadState(whole);
  expect(layer.objects).toBe(all);
  layer.loadState(edited);
  expect([layer.objects[0] === all[1], layer.objects[1].x, layer.objects[1].tile === all[0].tile]).toEqual([
    true,
    40,
    true,
  ]);
  expect(() => layer.checkState([7])).toThrow('no object number 8');
});

test("a material in a model's instance is saved, or refused if its class has no schema", async () => {
  class Chrome extends PbrMaterial {}
  const { keep, save, roundTrip, assets, scope } = createProject();
  const car = keep(new SceneNode()).add((await assets.fetchModel('car.gltf', { scope })).instantiate());
  const wheel = car.find('Wheel');
  for (const material of [new Chrome({ name: 'Paint' }), new Material(wheel.material.definition)]) {
    wheel.material = material;
    await expect(save(car.parent)).rejects.toThrow(/"Wheel" in "Body": material refers to a (Chrome|Material)/);
  }
  wheel.material = new PbrMaterial({ name: 'Paint', metallic: 1, roughness: 1 });
  const { copy } = await roundTrip(car.parent);
  expect(copy.find('Wheel').material).not.toBe(copy.find('Body').material);
});

test("children that the program gave to a prefab's body, a debug mesh and clip events come back", async () => {
  const ball = fileOf([{ id: 'root', body: { collider: { type: 'sphere', radius: 1 } } }]);
  const { keep, load, fetch, save, assets, scope } = createProject({ 'ball.json': ball });
  const physics = await startWorld();
  const root = keep(new SceneNode());
  root.add(await load('ball.json', { physics })).add(new Mesh(createBox(), new UnlitMaterial(), { name: 'hat' }));
  root.add(new PhysicsDebugMesh(physics));
  const car = root.add((await assets.fetchModel('car.gltf', { scope })).instantiate());
  car.clips.get('Open').addEvent('creak', 0.5, { loud: true });

  const text = await save(root, { physics });
  const file = await fetch('saved.json', { text, types: [TYPES, PhysicsDebugMesh] });
  keep(file.instantiate({ physics }));
  const copy = keep(file.instantiate({ physics }));
  expect(await save(copy, { physics })).toBe(text);
  expect([copy.firstChild.firstChild.name, copy.children[1].constructor]).toEqual(['hat', PhysicsDebugMesh]);
  expect(copy.children[2].clips.get('Open').events).toEqual([{ name: 'creak', time: 0.5, data: { loud: true } }]);
});

test("a constructor's children stay removed, renamed and in order, and its fields lead to them", async () => {
  class Door extends SceneNode {
    static schema = defineSchema(this, 'Door', { key: property.reference(() => SceneNode) });
    lock = this.add(new SceneNode());
    handle = this.add(new SceneNode());
    key = this.handle;
    constructor() {
      super();
      this.add(new Mesh(createBox(), new UnlitMaterial(), { name: 'leaf' }));
    }
  }
  const { keep, fetch, save } = createProject();
  const door = keep(new SceneNode()).add(new Door());
  door.lock.removeFromParent();
  door.handle.name = 'knob';
  door.insertBefore(new SceneNode({ name: 'bell' }), door.handle);
  door.find('leaf').material.color = '#f00';

  const text = await save(door.parent);
  const copy = keep((await fetch('saved.json', { types: [TYPES, Door], text })).instantiate()).firstChild;
  expect(copy.children.map(({ name }) => name)).toEqual(['bell', 'knob', 'leaf']);
  expect([copy.handle.name, copy.key === copy.handle]).toEqual(['knob', true]);
  expect([...copy.find('leaf').material.color]).toEqual([...door.find('leaf').material.color]);
  expect(await save(copy.parent)).toBe(text);
});

test('a class that a load could not make is refused when it is saved', async () => {
  class Sign extends SceneNode {
    static schema = defineSchema(this, 'Sign', {});
    constructor({ words }) {
      super({ name: words });
    }
  }
  const { keep, save } = createProject();
  await expect(save(keep(new Sign({ words: 'Exit' })))).rejects.toThrow(
    'Sign "Exit" cannot be made from its properties',
  );
});

test.each([PhysicsWorld, PhysicsWorld2D])('joints of %o go wherever their prefab is put', async (World) => {
  const body = { collider: { type: World === PhysicsWorld ? 'sphere' : 'circle', radius: 0.1 } };
  const hinge = { type: 'revolute', anchor: [0, 2, 0], ...(World === PhysicsWorld && { axis: [0, 0, 1] }) };
  const swing = fileOf([
    { id: 'root' },
    { id: 'bob', properties: { name: 'bob', position: [1, 2, 0] }, body, joints: [hinge] },
  ]);
  const park = fileOf(
    [{ id: 'root' }, { id: 'swing', instance: 'prefab', properties: { position: [30, 0, 0] } }],
    [{ id: 'prefab', asset: 'scene', url: 'swing.json' }],
  );
  const { keep, fetch, save } = createProject({ 'swing.json': swing, 'park.json': park });
  const [physics, otherPhysics] = [await startWorld(World), await startWorld(World)];
  const scene = keep(new Scene());
  const file = await fetch('swing.json');
  scene.add(file.instantiate({ physics, properties: { position: [10, 0, 0] } }));
  scene.add(
    file
      .instantiate({ physics })
      .setPosition(20, 0, 0)
      .setEuler(0, 0, Math.PI / 2),
  );
  scene.add((await fetch('park.json')).instantiate({ physics }));
  expect(await save(scene, { physics })).not.toContain('joints');
  file.instantiate({ physics, into: scene.add(new SceneNode()).setPosition(40, 0, 0) });

  const expectHinged = (root, world) => {
    for (let step = 0; step < 20; step++) world.step(1 / 60);
    const pivots = [
      [10, 2],
      [18, 0],
      [30, 2],
      [40, 2],
    ];
    const reach = (bob, index) => Math.hypot(...pivots[index].map((at, axis) => bob.getWorldPosition()[axis] - at));
    expect(root.findAll('bob').map(reach)).toEqual(pivots.map(() => expect.closeTo(1, 2)));
  };
  expectHinged(scene, physics);
  const text = await save(scene, { physics });
  expectHinged(keep((await fetch('saved.json', { text })).instantiate({ physics: otherPhysics })), otherPhysics);
});

test('a resource that no node uses stays, and one that is no longer used goes', async () => {
  const resources = [
    { id: 'box', make: 'createBox' },
    { id: 'spare', type: 'PbrMaterial', properties: { roughness: 0.25 } },
    { id: 'white', type: 'UnlitMaterial' },
  ];
  const nodes = [{ id: 'root' }, { id: 'crate', type: 'Mesh', properties: { primitive: 'box', material: 'white' } }];
  const { load, roundTrip } = createProject({ 'crate.json': fileOf(nodes, resources) });
  const root = await load('crate.json');
  root.removeChildren();
  expect((await roundTrip(root)).json.resources).toEqual([resources[1]]);
});

test.each([
  ['"nodes": [{ "id": "a", "properties": {},\n"properties": {} }]', 'line 3 gives "properties" a second time'],
  ['<<<<<<< HEAD\n"nodes": []', 'line 2 starts a merge conflict'],
  ['"nodes": [{ "id": "a\\",]" },\n]', 'line 2 has a comma after the last item'],
  ['"nodes": [{ "id": "a" }\n{ "id": "b" }]', 'line 3 needs a comma'],
  ['// the root\n"nodes": []', 'line 2 has a comment'],
  ["'nodes': []", 'line 2'],
])('a slip of the hand or of a merge is named by its line: %s', async (rest, message) => {
  const { fetch } = createProject({ 'bad.json': `{ "format": "tickwork-scene", "version": 1,\n${rest} }` });
  await expect(fetch('bad.json')).rejects.toThrow(message);
});

test('two people who each add a light to one file give them different ids', async () => {
  const { load, save } = createProject({ 'hall.json': fileOf([{ id: 'root' }]) });
  const addLight = async (intensity) => {
    const root = await load('hall.json');
    root.add(new PointLight({ intensity }));
    return JSON.parse(await save(root)).nodes[1].id;
  };
  const ids = [await addLight(2), await addLight(3), await addLight(2)];
  expect([ids[0] === ids[1], ids[0] === ids[2], ids[0]]).toEqual([false, true, expect.stringMatching(/^point-light-/)]);
});

test('what refers to the children of an unknown class survives', async () => {
  const original = fileOf([
    { id: 'root' },
    { id: 'door', type: 'Door' },
    { id: 'door/lock', removed: true },
    { id: 'bell', parent: 'door/handle', type: 'Follow', properties: { target: 'door/leaf' } },
  ]);
  const { load, roundTrip } = createProject({ 'door.json': original });
  expect((await roundTrip(await load('door.json'))).json.nodes).toEqual(original.nodes);
});

test("a change inside an object without a schema, on a constructor's child, is refused", async () => {
  class Wear {
    amount = 0;
  }
  class Cart extends SceneNode {
    static schema = defineSchema(this, 'Cart', {});
    wheel = this.add(new SceneNode());
    constructor() {
      super();
      this.wheel.userData.wear = new Wear();
    }
  }
  const { keep, save } = createProject();
  const cart = keep(new Cart());
  await save(cart);
  cart.wheel.userData.wear.amount = 3;
  await expect(save(cart)).rejects.toThrow('refers to a Wear');
});
