import { EXTMeshGPUInstancing, KHRMaterialsVariants } from '@gltf-transform/extensions';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { PhysicalMaterial, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { expectClose, keep, refusal, watchLeaksAndLog } from './support/checks.js';
import { load, meshesOf, toJson, triangleDocument, valuesOf, worldPositionsOf } from './support/fixtures.js';

const logged = watchLeaksAndLog();

describe('physical materials', () => {
  async function materialWith(layers) {
    const json = await toJson(triangleDocument({ textured: true }).document);
    const entries = Object.entries(layers).map(([name, data]) => [`KHR_materials_${name}`, data]);
    json.materials[0].extensions = Object.fromEntries(entries);
    return (await load(json)).materials[0];
  }

  test.for([
    ['ior', { ior: 1.25 }, { ior: 1.25 }],
    ['ior', { ior: 0 }, { ior: 0 }],
    ['specular', { specularFactor: 0.5, specularColorFactor: [2, 1, 0] }, { specular: 0.5, specularColor: [2, 1, 0] }],
    [
      'clearcoat',
      { clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.25 },
      { clearcoat: 0.5, clearcoatRoughness: 0.25 },
    ],
    ['clearcoat', { clearcoatNormalTexture: { index: 0, scale: 2 } }, { clearcoat: 0, clearcoatNormalScale: 2 }],
    [
      'sheen',
      { sheenColorFactor: [1, 0.5, 0], sheenRoughnessFactor: 0.5 },
      { sheenColor: [1, 0.5, 0], sheenRoughness: 0.5 },
    ],
    ['transmission', { transmissionFactor: 0.75 }, { transmission: 0.75 }],
    ['volume', { thicknessFactor: 3, attenuationDistance: 2 }, { thickness: 3, attenuationDistance: 2 }],
    ['volume', { attenuationColor: [0, 1, 0] }, { attenuationColor: [0, 1, 0], attenuationDistance: Infinity }],
    ['anisotropy', { anisotropyStrength: 0.5, anisotropyRotation: 2 }, { anisotropy: 0.5, anisotropyRotation: 2 }],
    ['iridescence', { iridescenceFactor: 1, iridescenceIor: 2 }, { iridescence: 1, iridescenceIor: 2 }],
    [
      'iridescence',
      { iridescenceThicknessMinimum: 5 },
      { iridescenceThicknessMinimum: 5, iridescenceThicknessMaximum: 400 },
    ],
  ])('%s %j', async ([name, data, expected]) => {
    const material = await materialWith({ [name]: data });
    expect([material instanceof PhysicalMaterial, material.colorMap !== null]).toEqual([true, true]);
    for (const [key, value] of Object.entries(expected)) {
      expect(Array.isArray(value) ? [...material[key]].slice(0, 3) : material[key], key).toEqual(value);
    }
  });

  test('every map of every layer arrives on one material, with its set of coordinates', async () => {
    const maps = {
      specular: ['specular', 'specularColor'],
      clearcoat: ['clearcoat', 'clearcoatRoughness', 'clearcoatNormal'],
      sheen: ['sheenColor', 'sheenRoughness'],
      transmission: ['transmission'],
      volume: ['thickness'],
      anisotropy: ['anisotropy'],
      iridescence: ['iridescence', 'iridescenceThickness'],
    };
    const infos = (names) => Object.fromEntries(names.map((map) => [`${map}Texture`, { index: 0, texCoord: 1 }]));
    const material = await materialWith(
      Object.fromEntries(Object.entries(maps).map(([name, all]) => [name, infos(all)])),
    );
    for (const map of Object.values(maps).flat()) {
      expect([material[`${map}Map`] === material.colorMap, material.getMapTransform(`${map}Map`).uvSet], map).toEqual([
        true,
        1,
      ]);
    }
  });

  test('unlit wins over a layer', async () => {
    expect(await materialWith({ clearcoat: { clearcoatFactor: 1 }, unlit: {} })).toBeInstanceOf(UnlitMaterial);
  });
});

describe('variants', () => {
  function shoe() {
    const { document, primitive, accessor, image } = triangleDocument({ textured: true });
    const extension = document.createExtension(KHRMaterialsVariants);
    const red = document.createMaterial('red').setBaseColorTexture(image('red.png'));
    red.getBaseColorTextureInfo().setTexCoord(2);
    primitive.setAttribute('TEXCOORD_2', accessor('VEC2', new Float32Array(6).fill(0.5)));
    const mapping = extension.createMapping().setMaterial(red).addVariant(extension.createVariant('Red'));
    extension.createVariant('Plain');
    primitive.setExtension(extension.extensionName, extension.createMappingList().addMapping(mapping));
    return document;
  }
  const shown = (instance) => meshesOf(instance).map(({ material }) => material.name);

  test('each instance shows its own, after the model is gone, and a clone goes on from it', async () => {
    const model = await load(shoe());
    const [first, second] = [keep(model.instantiate()), keep(model.instantiate())];
    expect(model.variants).toEqual(['Red', 'Plain']);
    model.dispose();
    flushPendingDisposals();
    first.variant = 'Red';
    const third = keep(first.clone());
    expect([first, second, third].flatMap(shown)).toEqual(['red', 'paint', 'red']);
    const [{ primitive, material }] = meshesOf(first);
    expect([valuesOf(primitive, 'uv')[0], material.colorMap.disposed, third.variant]).toEqual([0.5, false, 'Red']);
    first.variant = null;
    third.variant = 'Plain';
    expect([first, third].flatMap(shown)).toEqual(['paint', 'paint']);
  });

  test('another model that is attached keeps its own, and an unknown name lists the known', async () => {
    const outer = keep((await load(shoe())).instantiate());
    outer.add((await load(shoe())).instantiate());
    outer.variant = 'Red';
    expect(shown(outer)).toEqual(['red', 'paint']);
    expect(() => Object.assign(outer, { variant: 'Blue' })).toThrow('Pass null or "Red" or "Plain".');
  });
});

describe('instancing', () => {
  function forest(attributes) {
    const { document, accessor, node } = triangleDocument();
    const copies = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    for (const [name, values] of Object.entries(attributes)) {
      copies.setAttribute(name, accessor(name === 'ROTATION' ? 'VEC4' : 'VEC3', new Float32Array(values)));
    }
    node.setExtension(copies.extensionName, copies).setTranslation([0, 0, 10]).addChild(document.createNode('sign'));
    return document;
  }

  test('instances are meshes of one primitive, placed within their node, whose children are not repeated', async () => {
    const document = forest({
      TRANSLATION: [1, 0, 0, 5, 0, 0],
      ROTATION: [0, 0, 0, 1, 0, 0, 1, 0],
      SCALE: [1, 1, 1, 2, 2, 2],
    });
    const root = keep((await load(document)).instantiate());
    const [first, second] = meshesOf(root);
    expectClose(worldPositionsOf(first), [1, 0, 10, 2, 0, 10, 1, 1, 10]);
    expectClose(worldPositionsOf(second), [5, 0, 10, 3, 0, 10, 5, -2, 10]);
    expect([meshesOf(root).length, root.findAll('sign').length, first.primitive === second.primitive]).toEqual([
      2,
      1,
      true,
    ]);
  });

  test('a single instance keeps both its own transform and its node', async () => {
    const root = keep((await load(forest({ TRANSLATION: [1, 0, 0] }))).instantiate());
    expect(worldPositionsOf(meshesOf(root)[0]).slice(0, 3)).toEqual([1, 0, 10]);
  });

  test('instances count as nodes, and are as many as their shortest attribute', async () => {
    const many = forest({ SCALE: Array(30).fill(1) });
    expect((await refusal(load(many, { limits: { nodes: 10 } }))).code).toBe('LIMIT_EXCEEDED');
    const uneven = await load(forest({ SCALE: Array(6).fill(1), TRANSLATION: [0, 0, 0] }));
    expect(meshesOf(keep(uneven.instantiate()))).toHaveLength(
      meshesOf(keep((await load(many)).instantiate())).length / 10,
    );
    expect(logged.splice(0)).toEqual([expect.stringContaining('differ in length')]);
  });
});
