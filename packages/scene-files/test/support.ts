import { AssetManager } from '@tickwork/assets';
import { DestroyScope, setLogSink } from '@tickwork/core';
import { flushPendingDisposals, hold, liveMemory } from '@tickwork/lifetime';
import { defineSchema, property, SceneNode } from '@tickwork/scene';
import { Behaviour, ENGINE_TYPES, SCENE_FILE, saveScene } from '@tickwork/scene-files';
import { expect, onTestFinished } from 'vitest';

export class Follow extends Behaviour {
  static schema = defineSchema(this, 'Follow', {
    target: property.reference(() => SceneNode),
    speed: property.number(1, { min: 0, max: Infinity }),
  });
  target = null;
  speed = 1;

  fixedUpdate() {
    this.parent.x += Math.sign(this.target.x - this.parent.x) * this.speed;
  }
}

export const TYPES = [ENGINE_TYPES, Follow];
export const BASE = 'https://game.test/levels/';
export const fileOf = (nodes, resources = []) => ({ format: 'tickwork-scene', version: 1, resources, nodes });

const dataUri = (array) => `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString('base64')}`;

/** A car with two wheels of one name, a door that an animation opens, and two paints. */
const CAR = {
  asset: { version: '2.0' },
  extensionsUsed: ['KHR_materials_variants'],
  extensions: { KHR_materials_variants: { variants: [{ name: 'rusty' }] } },
  buffers: [{ byteLength: 36, uri: dataUri(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)) }],
  bufferViews: [{ buffer: 0, byteLength: 36 }],
  accessors: [
    { bufferView: 0, componentType: 5126, type: 'VEC3', count: 3, min: [0, 0, 0], max: [1, 1, 0] },
    { bufferView: 0, byteOffset: 8, componentType: 5126, type: 'SCALAR', count: 2, min: [0], max: [1] },
    { bufferView: 0, componentType: 5126, type: 'VEC3', count: 2 },
  ],
  materials: [{ name: 'Paint' }, { name: 'Rust' }],
  meshes: [
    {
      primitives: [
        {
          attributes: { POSITION: 0 },
          material: 0,
          extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } },
        },
      ],
    },
  ],
  nodes: [
    { name: 'Body', mesh: 0, children: [1, 2, 3] },
    { name: 'Wheel', mesh: 0 },
    { name: 'Wheel', mesh: 0 },
    { name: 'Door' },
  ],
  scenes: [{ nodes: [0] }],
  animations: [
    {
      name: 'Open',
      samplers: [{ input: 1, output: 2 }],
      channels: [{ sampler: 0, target: { node: 3, path: 'translation' } }],
    },
  ],
};

export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

const ART = {
  'car.gltf': CAR,
  'dot.png': PIXEL,
  'step.wav': 'RIFF',
  'atlas.json': { frames: { dot: { frame: { x: 0, y: 0, w: 1, h: 1 } } }, meta: { image: 'dot.png' } },
  'map.tmj': {
    ...{ type: 'map', orientation: 'orthogonal', width: 2, height: 1, tilewidth: 1, tileheight: 1 },
    tilesets: [
      {
        firstgid: 1,
        name: 'dots',
        image: 'dot.png',
        imagewidth: 1,
        imageheight: 1,
        tilewidth: 1,
        tileheight: 1,
        tilecount: 1,
        columns: 1,
      },
    ],
    layers: [{ type: 'tilelayer', name: 'ground', width: 2, height: 1, data: [1, 0] }],
  },
};

/** Files in memory, an asset manager that reads them, and a check that the test leaves no memory behind. */
export function createProject(given = {}, options = {}) {
  const files = { ...ART, ...given };
  const bytesInUse = () => [liveMemory('buffer'), liveMemory('texture')];
  flushPendingDisposals();
  const bytesAtStart = bytesInUse();
  const scope = new DestroyScope();
  const warnings = [];
  const previousSink = setLogSink((_level, message) => warnings.push(message));
  async function fetch(url) {
    const content = files[url.slice(BASE.length)];
    if (content === undefined) return new Response('', { status: 404 });
    return new Response(
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  const assets = new AssetManager({ baseUrl: BASE, fetch, ...options });
  const project = {
    files,
    assets,
    scope,
    warnings,
    keep: (object) => hold(scope, object),
    fetch: (name, more = {}) => assets.fetch(SCENE_FILE, name, { types: TYPES, scope, ...more }),
    load: async (name, more = {}) => project.keep((await project.fetch(name)).instantiate(more)),
    save: (root, more = {}) => saveScene(root, { assets, physics: null, url: `${BASE}saved.json`, ...more }),
    /** Saves, loads and saves again, and expects one text. */
    async roundTrip(root, more = {}) {
      const text = await project.save(root, more);
      const file = await project.fetch('saved.json', { text });
      const copy = project.keep(file.instantiate({ physics: more.physics }));
      expect(await project.save(copy, more)).toBe(text);
      return { copy, text, json: JSON.parse(text) };
    },
  };
  onTestFinished(() => {
    setLogSink(previousSink);
    scope.destroy();
    flushPendingDisposals();
    expect(bytesInUse(), 'bytes in use').toEqual(bytesAtStart);
  });
  return project;
}
