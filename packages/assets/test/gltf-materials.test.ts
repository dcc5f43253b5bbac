import {
  EXTTextureWebP,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { AssetManager } from '@tickwork/assets';
import { DirectionalLight, PbrMaterial, PointLight, SpotLight, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { keep, memory, NO_MEMORY, refusal, watchLeaksAndLog } from './support/checks.js';
import {
  load,
  makeImage,
  PNG_MEMORY,
  TRIANGLE,
  toDataUri,
  toJson,
  triangleDocument,
  valuesOf,
} from './support/fixtures.js';

const logged = watchLeaksAndLog();

describe('materials', () => {
  test("a primitive with none gets glTF's default, not the engine's", async () => {
    const { document, primitive } = triangleDocument();
    primitive.setMaterial(null);
    const [material] = (await load(document)).materials;
    expect(material).toBeInstanceOf(PbrMaterial);
    expect(material).toMatchObject({ color: [1, 1, 1, 1], metallic: 1, roughness: 1, alphaMode: 'opaque' });
  });

  test('alpha blends, and an emissive map shines, only where the file says so', async () => {
    const { document, material, image } = triangleDocument({ textured: true });
    material.setAlpha(0.25).setEmissiveTexture(image('glow.png'));
    expect((await load(document)).materials).toMatchObject([
      { opacity: 0.25, alphaMode: 'opaque', emissive: [0, 0, 0] },
    ]);
  });

  test.each([
    [undefined, 'blend'],
    ['OPAQUE', 'opaque'],
  ])('with a mode of %s in the file, a lowered opacity makes it %s', async (alphaMode, expected) => {
    const json = await toJson(triangleDocument().document);
    json.materials[0].alphaMode = alphaMode;
    const [material] = (await load(json)).materials;
    expect(material.alphaMode).toBe('opaque');
    material.opacity = 0.5;
    expect(material.alphaMode).toBe(expected);
  });

  test('a factor that is slightly out of range is clamped, and one far out is also warned of', async () => {
    const { document, material } = triangleDocument();
    material.setMetallicFactor(1.0000001).setRoughnessFactor(-0.001).setEmissiveFactor([5, 0, 0]);
    expect((await load(document)).materials).toMatchObject([{ metallic: 1, roughness: 0, emissive: [5, 0, 0] }]);
    expect(logged).toEqual([]);
    material.setBaseColorFactor([255, 128, 0, 255]);
    expect((await load(document)).materials[0].color).toEqual([1, 1, 0, 1]);
    expect(logged.splice(0)).toEqual([expect.stringContaining('/pbrMetallicRoughness/baseColorFactor/0')]);
  });

  test('one image serves a colour map and a data map with different samplers, and is counted once', async () => {
    const { document, material } = triangleDocument({ textured: true });
    material.setNormalTexture(material.getBaseColorTexture());
    material.getNormalTextureInfo().setWrapS(33071).setWrapT(33648).setMagFilter(9728).setMinFilter(9985);
    const [{ colorMap, normalMap }] = (await load(document)).materials;
    expect(normalMap.image).toBe(colorMap.image);
    expect(colorMap.sampling).toMatchObject({ wrapU: 'repeat', mipmapFilter: 'linear', colorSpace: 'auto' });
    expect(normalMap.sampling).toMatchObject({ wrapU: 'clamp-to-edge', wrapV: 'mirror-repeat', colorSpace: 'auto' });
    expect(normalMap.sampling).toMatchObject({ magFilter: 'nearest', minFilter: 'linear', mipmapFilter: 'nearest' });
    expect(memory().texture).toBe(PNG_MEMORY);
  });

  /** Every value of TEXCOORD_n is n. Returns what the colour, normal and occlusion maps read. */
  async function setsReadFor(sets) {
    const { document, material, primitive, accessor, image } = triangleDocument();
    for (let set = 0; set < 5; set++) {
      primitive.setAttribute(`TEXCOORD_${set}`, accessor('VEC2', new Float32Array(6).fill(set)));
    }
    for (const [index, slot] of ['BaseColor', 'Normal', 'Occlusion'].entries()) {
      material[`set${slot}Texture`](image(`${slot}.png`))
        [`get${slot}TextureInfo`]()
        .setTexCoord(sets[index]);
    }
    const { materials, primitives } = await load(document);
    const read = (map) => valuesOf(primitives[0], materials[0].getMapTransform(map).uvSet ? 'uv1' : 'uv')[0];
    return ['colorMap', 'normalMap', 'occlusionMap'].map((map) => materials[0].getMap(map) && read(map));
  }

  test.for([[[0, 1, 0]], [[1, 1, 1]], [[3, 0, 3]], [[1, 2, 2]], [[4, 2, 4]]])(
    'maps on the coordinate sets %j each read their own',
    async ([sets]) => expect(await setsReadFor(sets)).toEqual(sets),
  );

  test('a map on a third coordinate set is left out with a warning', async () => {
    expect(await setsReadFor([2, 1, 0])).toEqual([2, 1, null]);
    expect(logged.splice(0)).toEqual([expect.stringContaining('/materials/0/occlusionTexture')]);
  });

  test('textures: false reads no image, and "optional" leaves out only those that fail', async () => {
    const { document, material, image } = triangleDocument({ textured: true });
    material.setNormalTexture(image('normal.png'));
    const json = await toJson(document);
    json.images[1].uri = 'absent.png';
    expect((await load(json, {}, { textures: false })).textures).toEqual([]);
    expect(memory().texture).toBe(0);
    const [loaded] = (await load(json, {}, { textures: 'optional' })).materials;
    expect([loaded.colorMap.width, loaded.normalMap]).toEqual([4, null]);
    expect(logged.splice(0)).toEqual([expect.stringContaining('absent.png')]);
  });
});

describe('extensions', () => {
  test('KHR_materials_unlit keeps colour, map, alpha and sides', async () => {
    const { document, material } = triangleDocument({ textured: true });
    const unlit = document.createExtension(KHRMaterialsUnlit).setRequired(true).createUnlit();
    material.setExtension('KHR_materials_unlit', unlit).setBaseColorFactor([0.1, 0.2, 0.3, 0.4]);
    material.setAlphaMode('MASK').setAlphaCutoff(0.3).setDoubleSided(true);
    const [loaded] = (await load(document)).materials;
    expect(loaded).toBeInstanceOf(UnlitMaterial);
    expect(loaded).toMatchObject({ color: [0.1, 0.2, 0.3, 0.4], alphaMode: 'mask', alphaCutoff: 0.3 });
    expect([loaded.doubleSided, loaded.colorMap.width]).toEqual([true, 4]);
  });

  test('KHR_materials_emissive_strength sets the intensity, even if the file forgot to list it', async () => {
    const { document, material } = triangleDocument();
    const strength = document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
    material.setExtension('KHR_materials_emissive_strength', strength.setEmissiveStrength(8));
    const json = await toJson(document);
    for (const extensionsUsed of [json.extensionsUsed, undefined]) {
      expect((await load({ ...json, extensionsUsed })).materials[0].emissiveIntensity).toBe(8);
    }
  });

  test('KHR_texture_transform places a map, and may choose its coordinate set', async () => {
    const { document, material } = triangleDocument({ textured: true });
    const transform = document.createExtension(KHRTextureTransform).setRequired(true).createTransform();
    transform.setOffset([0.5, 0.25]).setRotation(1).setScale([2, 3]);
    material.getBaseColorTextureInfo().setTexCoord(1).setExtension('KHR_texture_transform', transform);
    const placed = async () => (await load(document)).materials[0].getMapTransform('colorMap');
    expect(await placed()).toEqual({ uvSet: 1, offset: [0.5, 0.25], rotation: 1, scale: [2, 3] });
    transform.setTexCoord(0);
    expect((await placed()).uvSet).toBe(0);
  });

  test('EXT_texture_webp is taken over the fallback, which is not fetched', async () => {
    const { document, material } = triangleDocument({ textured: true });
    document.createExtension(EXTTextureWebP).setRequired(true);
    const webp = await makeImage(6, 2, 'webp');
    material.getBaseColorTexture().setImage(webp).setMimeType('image/webp');
    const json = await toJson(document);
    json.textures[0].source = json.images.push({ uri: 'absent.png' }) - 1;
    expect((await load(json)).textures[0].image.source).toMatchObject({ mimeType: 'image/webp', width: 6, height: 2 });
  });

  test('so is EXT_texture_avif', async () => {
    const json = await toJson(triangleDocument({ textured: true }).document);
    const source = json.images.push({ uri: toDataUri(await makeImage(6, 2, 'avif')) }) - 1;
    json.textures[0].extensions = { EXT_texture_avif: { source } };
    const { textures } = await load({ ...json, extensionsRequired: ['EXT_texture_avif'] });
    expect(textures[0].image.source).toMatchObject({ mimeType: 'image/avif', width: 6 });
  });

  test('KHR_lights_punctual makes all three kinds, beside a mesh too', async () => {
    const { document, node, scene } = triangleDocument();
    const lights = document.createExtension(KHRLightsPunctual).setRequired(true);
    const carry = (carrier, light) => carrier.setExtension('KHR_lights_punctual', light);
    carry(node, lights.createLight('bulb').setType('point').setColor([1, 0.5, 0]).setIntensity(20).setRange(7));
    const spot = lights.createLight().setType('spot').setInnerConeAngle(0.1).setOuterConeAngle(1.5708);
    scene.addChild(carry(document.createNode('torch').setTranslation([1, 2, 3]), spot));
    scene.addChild(carry(document.createNode('sun'), lights.createLight().setType('directional')));
    const root = keep((await load(document)).instantiate());
    const found = ['bulb', 'torch', 'sun'].map((name) => root.find(name));
    expect(found.map((light) => light.constructor)).toEqual([PointLight, SpotLight, DirectionalLight]);
    expect(found).toMatchObject([
      { color: [1, 0.5, 0, 1], intensity: 20, range: 7 },
      { innerConeAngle: 0.1, outerConeAngle: Math.PI / 2, range: Infinity, z: 3 },
      { intensity: 1 },
    ]);
    expect(found[0].parent.name).toBe('triangle');
  });

  test('an unknown required one is refused by name, and an unknown optional one warns once', async () => {
    const json = { asset: { version: '2.0' }, extensionsUsed: ['ACME_fur'] };
    const assets = new AssetManager();
    for (let count = 0; count < 2; count++) keep(await assets.parseModel(JSON.stringify(json)));
    expect(logged.splice(0)).toEqual([expect.stringContaining('"ACME_fur"')]);
    const error = await refusal(load({ ...json, extensionsRequired: ['ACME_fur'] }));
    expect(error).toMatchObject({ code: 'UNSUPPORTED_MODEL', message: expect.stringContaining('"ACME_fur"') });
  });
});

describe("users' extensions", () => {
  async function requiring(name) {
    const json = await toJson(triangleDocument({ textured: true }).document);
    return { ...json, extensionsUsed: [name], extensionsRequired: [name] };
  }

  test('can decompress buffer views with a decoder that they load first, and skip the fallback', async () => {
    const json = await requiring('TEST_packed');
    json.bufferViews[0].extensions = { TEST_packed: { ...json.bufferViews[0] } };
    json.bufferViews[0].buffer = 1;
    json.buffers.push({ uri: 'absent.bin', byteLength: 60, extensions: { TEST_packed: {} } });
    let decode = null;
    const extension = {
      name: 'TEST_packed',
      async prepare() {
        await new Promise((resolve) => setTimeout(resolve));
        decode = (bytes) => new Uint8Array(new Float32Array(bytes.slice().buffer).map((value) => value * 2).buffer);
      },
      skipBuffer: () => true,
      readBufferView: (data, reader) => decode(reader.readBufferRange(data)),
    };
    const [primitive] = (await load(json, { extensions: [extension] })).primitives;
    expect(valuesOf(primitive, 'position')).toEqual(TRIANGLE.map((value) => value * 2));
  });

  test("can supply a primitive's accessors, once for all loads of the file", async () => {
    const json = await requiring('TEST_mesh');
    json.meshes[0].primitives[0].extensions = { TEST_mesh: { fill: 7 } };
    let decodes = 0;
    const preparePrimitive = (data, reader, primitive) =>
      reader.supplyAccessor(primitive.get('attributes').get('POSITION'), () => {
        decodes++;
        return new Float32Array(9).fill(data.get('fill').number());
      });
    const assets = new AssetManager({ extensions: [{ name: 'TEST_mesh', preparePrimitive }] });
    const file = new Blob([JSON.stringify(json)]);
    keep(await assets.fetchModel(file));
    expect(valuesOf(keep(await assets.fetchModel(file)).primitives[0], 'position')).toEqual(Array(9).fill(7));
    expect(decodes).toBe(1);
  });

  test('can bring a material class and an image format', async () => {
    class FurMaterial extends PbrMaterial {}
    const json = await requiring('TEST_fur');
    json.materials[0].extensions = { TEST_fur: {} };
    json.textures[0] = { extensions: { TEST_fur: { source: 0 } } };
    json.images[0].uri = 'data:,RGBA';
    const format = {
      readHeader: (encoded) => ({ encoded, mimeType: 'image/fur', width: 1, height: 1 }),
      decode: ({ encoded }) => ({ data: encoded, width: 1, height: 1 }),
    };
    const extension = {
      name: 'TEST_fur',
      createMaterial: () => new FurMaterial(),
      loadTextureImage: (data, reader) => reader.loadImage(data.get('source'), format),
      finish: (_reader, model) => Object.assign(model.userData, { furry: true }),
    };
    const model = await load(json, { extensions: [extension] });
    expect(model.materials[0]).toBeInstanceOf(FurMaterial);
    expect(model.materials[0]).toMatchObject({ name: 'paint', metallic: 1 });
    expect(model.materials[0].colorMap.image.source.data).toEqual(new TextEncoder().encode('RGBA'));
    expect(model.userData).toEqual({ furry: true });
  });

  test.for(['prepare', 'extendMaterial', 'extendNode', 'finish'])('that throw in %s leak nothing', async (hook) => {
    const json = await requiring('TEST_broken');
    json.materials[0].extensions = json.nodes[0].extensions = { TEST_broken: {} };
    const cause = new Error('broken');
    const fail = () => {
      throw cause;
    };
    const error = await refusal(load(json, { extensions: [{ name: 'TEST_broken', [hook]: fail }] }));
    expect(error).toMatchObject({ cause, pointer: expect.stringContaining('/extensions') });
    expect(memory()).toEqual(NO_MEMORY);
  });
});
