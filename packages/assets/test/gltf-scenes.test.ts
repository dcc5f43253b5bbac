import { AssetManager } from '@tickwork/assets';
import { DRef, flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { Mesh, OrthographicCamera, PerspectiveCamera } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { expectClose, keep, watchLeaksAndLog } from './support/checks.js';
import { load, toGlb, toJson, triangleDocument } from './support/fixtures.js';

watchLeaksAndLog();
const asset = { version: '2.0' };
const namesIn = (root) => root.findAll(() => true).map((node) => node.name);

describe('scenes', () => {
  const twoScenes = {
    asset,
    nodes: [{ name: 'a', children: [2] }, { name: 'b' }, { name: 'c' }, { name: 'unused' }],
    scenes: [
      { name: 'day', nodes: [0] },
      { name: 'night', nodes: [1, 0] },
    ],
  };

  test('any scene can be made, by index or name, and by default the one that the file names', async () => {
    const model = await load({ ...twoScenes, scene: 1 });
    expect(model.scenes.map((scene) => scene.name)).toEqual(['day', 'night']);
    expect(namesIn(keep(model.instantiate()))).toEqual(['night', 'b', 'a', 'c']);
    expect(namesIn(keep(model.instantiate(0)))).toEqual(['day', 'a', 'c']);
    expect(namesIn(keep(model.instantiate('day')))).toEqual(['day', 'a', 'c']);
    expect(() => model.instantiate(2)).toThrow(RangeError);
    expect(() => model.instantiate('dusk')).toThrow(/"dusk".*"day", "night"/);
  });

  test('with no default scene the first is made, and with no scenes all roots', async () => {
    expect(keep((await load(twoScenes)).instantiate()).name).toBe('day');
    const library = await load({ ...twoScenes, scenes: undefined });
    expect(namesIn(keep(library.instantiate()))).toEqual(['', 'a', 'c', 'b', 'unused']);
    expect(keep((await load({ asset })).instantiate()).children).toEqual([]);
  });

  test('a scene that also lists descendants, or a root twice, shows each node once', async () => {
    const model = await load({ ...twoScenes, scenes: [{ nodes: [0, 2, 0] }] });
    expect(namesIn(keep(model.instantiate()))).toEqual(['', 'a', 'c']);
  });

  test('a hierarchy 100,000 deep loads, instantiates and frees', async () => {
    const nodes = Array.from({ length: 100_000 }, (_, index) => ({ translation: [1, 0, 0], children: [index + 1] }));
    Object.assign(nodes.at(-1), { name: 'tip', children: [] });
    const root = (await load({ asset, nodes })).instantiate();
    const tip = root.find('tip');
    expect(tip.getWorldPosition()).toEqual([100_000, 0, 0]);
    root.dispose();
    flushPendingDisposals();
    expect(tip.disposed).toBe(true);
  });

  test('a skeleton 100,000 deep poses its mesh', async () => {
    const nodes = Array.from({ length: 100_000 }, (_, index) => ({ translation: [1, 0, 0], children: [index + 1] }));
    nodes.at(-1).children = [];
    const model = await load({
      asset,
      nodes: [...nodes, { mesh: 0, skin: 0 }],
      skins: [{ joints: [99_999] }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 1 } }] }],
      accessors: [
        { type: 'VEC3', componentType: 5126, count: 3 },
        { type: 'VEC4', componentType: 5121, count: 3 },
      ],
    });
    const bounds = { min: [0, 0, 0], max: [0, 0, 0] };
    keep(model.instantiate()).getWorldBounds(bounds);
    expectClose(bounds.max, [100_000, 0, 0]);
  });
});

describe('nodes', () => {
  test('a matrix, mirrored too, and translation, rotation and scale are kept', async () => {
    const matrix = [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1];
    const trs = { translation: [1, 2, 3], rotation: [0, 0.6, 0, 0.8], scale: [1, -2, 0] };
    const { nodes } = (await load({ asset, nodes: [{ matrix }, trs, { rotation: [0, 0, 0, 0] }] })).scenes[0];
    expectClose(nodes[0].getMatrix(), matrix, 1e-12);
    expect([nodes[1].getPosition(), nodes[1].getRotation(), nodes[1].getScale()]).toEqual(Object.values(trs));
    expect(nodes[2].getRotation()).toEqual([0, 0, 0, 1]);
  });

  test('a node with one primitive is a Mesh, and one with several has a Mesh for each', async () => {
    const { document, mesh, primitive } = triangleDocument();
    expect(keep((await load(document)).instantiate()).find('triangle')).toBeInstanceOf(Mesh);
    mesh.addPrimitive(primitive.clone());
    expect(namesIn(keep((await load(document)).instantiate()))).toEqual(['main', 'triangle', 'shape_0', 'shape_1']);
  });

  test('cameras keep their projections, and one with no far plane sees for ever', async () => {
    const cameras = [
      { type: 'perspective', perspective: { yfov: 0.7, aspectRatio: 1.5, znear: 0.25, zfar: 50 } },
      { type: 'perspective', name: 'far', perspective: { yfov: 1, aspectRatio: 0, znear: 1 } },
      { type: 'orthographic', orthographic: { xmag: 2, ymag: 3, znear: 0, zfar: 9 } },
    ];
    const model = await load({ asset, cameras, nodes: cameras.map((_, camera) => ({ camera })) });
    const { children } = keep(model.instantiate());
    expect(children.map((node) => node.constructor)).toEqual([
      PerspectiveCamera,
      PerspectiveCamera,
      OrthographicCamera,
    ]);
    expect(children).toMatchObject([
      { fov: 0.7, aspect: 1.5, near: 0.25, far: 50 },
      { name: 'far', aspect: 1, far: Infinity },
      { left: -2, right: 2, bottom: -3, top: 3, near: 0, far: 9 },
    ]);
  });
});

describe('a model', () => {
  test('has the extras of each kind of object as userData', async () => {
    const { document, node, mesh, scene, material, primitive } = triangleDocument();
    node.setExtras({ health: 3, loot: [{ coins: 1 }] });
    mesh.setExtras({ health: 1, solid: true });
    scene.setExtras({ music: 'calm' });
    material.setExtras({ sound: 'wood' });
    primitive.setExtras({ part: 1 });
    const json = await toJson(document);
    const model = await load({ ...json, extras: 'note', asset: { ...asset, copyright: 'CC0', extras: { build: 2 } } });
    const root = keep(model.instantiate());
    expect(root.userData).toEqual({ music: 'calm' });
    expect(root.find('triangle').userData).toEqual({ health: 3, loot: [{ coins: 1 }], solid: true });
    expect(model.getUserData(model.materials[0])).toEqual({ sound: 'wood' });
    expect(model.getUserData(model.primitives[0])).toEqual({ part: 1 });
    expect(model.userData).toEqual({ extras: 'note' });
    expect(model.info).toEqual({ generator: '', copyright: 'CC0', extensions: [], userData: { build: 2 } });
  });

  test('takes no prototype from extras', async () => {
    const model = await load({ asset, nodes: [{ extras: JSON.parse('{"__proto__":{"admin":true},"name":1}') }] });
    const { userData } = keep(model.instantiate()).firstChild;
    expect([userData.admin, userData.name]).toEqual([undefined, 1]);
  });

  test('lists its clips, whether or not the file states their bounds', async () => {
    const { document, node, accessor } = triangleDocument();
    const animation = document.createAnimation('wave');
    for (const [path, end] of Object.entries({ translation: 2.5, scale: 1 })) {
      const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', new Float32Array([0.5, end])));
      sampler.setOutput(accessor('VEC3', new Float32Array(6)));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    }
    const json = await toJson(document);
    const clips = [{ name: 'wave', duration: 2.5, userData: {} }];
    expect((await load(json)).clips).toMatchObject(clips);
    for (const each of json.accessors) delete each.max;
    expect((await load(json)).clips).toMatchObject(clips);
  });

  test('arrives uncounted, is counted like any resource, and cannot be used once disposed', async () => {
    const model = await load(triangleDocument().document);
    flushPendingDisposals();
    expect([referenceCount(model), model.disposed]).toEqual([0, false]);
    new DRef(model).dispose();
    flushPendingDisposals();
    expect(() => model.instantiate()).toThrow(expect.objectContaining({ code: 'DISPOSED' }));
  });
});

describe('the file', () => {
  const text = '{"asset":{"version":"2.0"},"nodes":[{"name":"Würfel"}]}';

  test.for([
    ['a byte-order mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
    ['zeros at its end', Buffer.from(`${text}\0\0`)],
    ['a later minor version', text.replace('2.0', '2.7')],
    ['null for what is absent', text.replace('"name"', '"mesh":null,"children":null,"name"')],
  ])('may have %s', async ([, data]) => {
    expect(keep(await new AssetManager().parseModel(data)).scenes[0].nodes[0].name).toBe('Würfel');
  });

  test('may be any view or buffer, which the caller can reuse at once', async () => {
    const glb = await toGlb(triangleDocument().document);
    const padded = new Uint8Array([9, ...glb, 9, 9]);
    for (const data of [glb.slice().buffer, Buffer.from(glb), new DataView(padded.buffer, 1)]) {
      const loading = new AssetManager().parseModel(data);
      new Uint8Array(data.buffer ?? data, data.byteOffset, data.byteLength).fill(0);
      expect([...keep(await loading).primitives[0].bounds.max]).toEqual([1, 1, 0]);
    }
  });

  test('may have chunks of unknown kinds', async () => {
    const glb = Buffer.concat([await toGlb(triangleDocument().document), Buffer.from('\x04\0\0\0TESTdata')]);
    glb.writeUInt32LE(glb.length, 8);
    expect(keep(await new AssetManager().parseModel(glb)).primitives).toHaveLength(1);
  });

  test('may have data URIs that are percent-encoded', async () => {
    const json = await toJson(triangleDocument().document);
    const hex = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64').toString('hex');
    json.buffers[0].uri = `data:application/gltf-buffer,${hex.replace(/../g, '%$&')}`;
    expect([...(await load(json)).primitives[0].bounds.max]).toEqual([1, 1, 0]);
  });
});
