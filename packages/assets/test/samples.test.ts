import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AssetManager } from '@tickwork/assets';
import { SpecularGlossinessMaterial } from '@tickwork/scene';
import { samplesFolder } from '@tickwork/testing/samples';
import { describe, expect, test } from 'vitest';
import { expectClose, keep, memory, refusal, watchLeaksAndLog } from './support/checks.js';
import { createIo, meshesOf, valuesOf, worldPositionsOf } from './support/fixtures.js';
import { readWithThree } from './support/three-oracle.js';

const logged = watchLeaksAndLog();
const paths = samplesFolder ? readdirSync(samplesFolder, { recursive: true }) : [];
const models = paths.filter((path) => /\.gl(b|tf)$/.test(path)).sort();
const manifest = samplesFolder ? JSON.parse(readFileSync(join(samplesFolder, 'conformance/Manifest.json'))) : [];
const listed = manifest.flatMap(({ folder, models }) =>
  models.map(({ fileName, loadable }) => ({ path: join('conformance', folder, fileName), loadable })),
);
const refused = listed.filter(({ loadable }) => loadable === false).map(({ path }) => path);

const WRAPS = { repeat: 10497, 'clamp-to-edge': 33071, 'mirror-repeat': 33648 };
const MIPMAP_FILTERS = { none: 9728, nearest: 9984, linear: 9986 };

/** Each triangle from its lowest corner, so that only the winding matters. */
function trianglesOf(indices, isStrip) {
  const triangles = [];
  for (let at = 0; at + 2 < indices.length; at += isStrip ? 1 : 3) {
    const corners = indices.slice(at, at + 3);
    if (isStrip && at % 2) corners.reverse();
    const first = corners.indexOf(Math.min(...corners));
    triangles.push([0, 1, 2].map((corner) => corners[(first + corner) % 3]).join());
  }
  return triangles;
}

function expectSameGeometry(mesh, { object, positions }) {
  const { primitive } = mesh;
  const { attributes, index } = object.geometry;
  // A primitive that draws few of the file's vertices keeps just those, in order of first use.
  const all = [...Array(attributes.position.count).keys()];
  const kept = primitive.vertexCount < all.length ? [...new Set(index.array)] : all;
  const keptPositions = kept.flatMap((vertex) => positions.slice(vertex * 3, vertex * 3 + 3));
  expectClose(worldPositionsOf(mesh), keptPositions, 1e-5, 'positions');
  const names = ['uv', 'uv1', 'color', 'normal', 'tangent'];
  for (const name of names.filter((each) => attributes[each] && (each !== 'tangent' || attributes.normal))) {
    const { itemSize } = attributes[name];
    const expected = Array.from({ length: kept.length * itemSize }, (_, at) =>
      attributes[name].getComponent(kept[Math.floor(at / itemSize)], at % itemSize),
    );
    expectClose(valuesOf(primitive, name), expected, 1e-6, name);
  }
  const ours = [...(primitive.indices?.data ?? all)].map((vertex) => kept[vertex]);
  const theirs = [...(index?.array ?? all)];
  if (object.isMesh) {
    expect(trianglesOf(ours, primitive.topology === 'triangle-strip')).toEqual(trianglesOf(theirs, false));
  } else {
    expect(primitive.topology).toBe(
      object.isPoints ? 'point-list' : object.isLineSegments ? 'line-list' : 'line-strip',
    );
    expect(ours).toEqual(object.isLineLoop ? [...theirs, theirs[0]] : theirs);
  }
}

function expectSameMap(material, mapName, image, info) {
  const texture = material.getMap(mapName);
  expect(texture !== null, mapName).toBe(image !== null);
  if (!texture) return;
  expect(Buffer.compare(texture.image.source.encoded, image.getImage())).toBe(0);
  expect([texture.width, texture.height]).toEqual(image.getSize());
  expect(material.getMapTransform(mapName).uvSet).toBe(info.getTexCoord());
  const { wrapU, wrapV, magFilter, minFilter, mipmapFilter } = texture.sampling;
  expect([WRAPS[wrapU], WRAPS[wrapV]]).toEqual([info.getWrapS(), info.getWrapT()]);
  expect(9728 + Number(magFilter === 'linear')).toBe(info.getMagFilter() ?? 9729);
  expect(MIPMAP_FILTERS[mipmapFilter] + Number(minFilter === 'linear')).toBe(info.getMinFilter() ?? 9987);
}

function expectSameMaterial(material, expected) {
  const expectMaps = (owner, maps) => {
    for (const [mapName, slot] of Object.entries(maps)) {
      expectSameMap(material, mapName, owner[`get${slot}Texture`](), owner[`get${slot}TextureInfo`]());
    }
  };
  expect(material).toMatchObject({
    name: expected.getName(),
    alphaMode: expected.getAlphaMode().toLowerCase(),
    alphaCutoff: expected.getAlphaCutoff(),
    doubleSided: expected.getDoubleSided(),
    emissive: expected.getEmissiveFactor(),
    normalScale: expected.getNormalScale(),
    occlusionStrength: expected.getOcclusionStrength(),
  });
  expectMaps(expected, { normalMap: 'Normal', emissiveMap: 'Emissive', occlusionMap: 'Occlusion' });
  const gloss = expected.getExtension('KHR_materials_pbrSpecularGlossiness');
  expect(material instanceof SpecularGlossinessMaterial).toBe(gloss !== null);
  if (gloss) {
    expect(material.color).toEqual(gloss.getDiffuseFactor());
    expect([material.specular, material.glossiness]).toEqual([gloss.getSpecularFactor(), gloss.getGlossinessFactor()]);
    expectMaps(gloss, { colorMap: 'Diffuse', specularGlossinessMap: 'SpecularGlossiness' });
  } else {
    expect(material.color).toEqual(expected.getBaseColorFactor());
    expect(material).toMatchObject({
      metallic: expected.getMetallicFactor(),
      roughness: expected.getRoughnessFactor(),
    });
    expectMaps(expected, { colorMap: 'BaseColor', metallicRoughnessMap: 'MetallicRoughness' });
  }
}

/** The material of each drawn primitive, in order, as glTF-Transform reads it. */
async function readMaterials(path) {
  const io = createIo();
  const { json, resources } = await io.readAsJSON(path);
  // It refuses the 2.1 of the compatibility models.
  const document = await io.readJSON({ json: { ...json, asset: { version: '2.0' } }, resources });
  const materials = [];
  (document.getRoot().getDefaultScene() ?? document.getRoot().listScenes()[0]).traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      materials.push(primitive.getMaterial() ?? document.createMaterial());
    }
  });
  return materials;
}

describe.skipIf(!samplesFolder)('the sample files', () => {
  test('the manifest lists 190 models, and those it calls unloadable are refused by name', async () => {
    expect(listed.filter(({ path }) => models.includes(path))).toHaveLength(190);
    const errors = await Promise.all(
      refused.map((path) => refusal(new AssetManager().fetchModel(join(samplesFolder, path)))),
    );
    expect(errors).toMatchObject([
      { code: 'UNSUPPORTED_MODEL', message: expect.stringContaining('"2.1"') },
      { code: 'UNSUPPORTED_MODEL', message: expect.stringContaining('FAKE_materials_quantumRendering') },
    ]);
  });

  test.for(models.filter((path) => !refused.includes(path)))('%s agrees with other readers', async (name) => {
    const path = join(samplesFolder, name);
    const model = keep(await new AssetManager().fetchModel(path));
    expect(logged.splice(0)).toEqual([]);
    const root = keep(model.instantiate());
    const meshes = meshesOf(root);

    const { objects, animations } = await readWithThree(path);
    const materials = await readMaterials(path);
    expect(meshes.length).toBeGreaterThan(0);
    expect([objects.length, materials.length]).toEqual([meshes.length, meshes.length]);
    for (const [index, mesh] of meshes.entries()) {
      expectSameGeometry(mesh, objects[index]);
      expectSameMaterial(mesh.material, materials[index]);
    }
    expectClose(
      model.clips.map((clip) => clip.duration),
      animations.map((clip) => clip.duration),
      1e-5,
      'durations',
    );

    // The bounds of a turned mesh are those of its turned box, so they may be larger but never smaller.
    const { min, max } = root.getWorldBounds();
    const isTurned = meshes.some((mesh) => mesh.getWorldMatrix().some((cell, at) => at < 12 && at % 5 && cell));
    for (const axis of [0, 1, 2]) {
      const values = objects.flatMap(({ positions }) => positions.filter((_, at) => at % 3 === axis));
      const slack = [
        values.reduce((low, value) => Math.min(low, value)) - min[axis],
        max[axis] - values.reduce((high, value) => Math.max(high, value)),
      ];
      expect(Math.min(...slack)).toBeGreaterThan(-1e-5);
      if (!isTurned) expect(Math.max(...slack)).toBeLessThan(1e-5);
    }
  });

  // SamplerType_01 has rotations in bytes, which three.js blends without making them unit quaternions first.
  test.for(models.filter((path) => /Animation_.*(?<!SamplerType_01)\.gltf|Knight|character|Morph/.test(path)))(
    '%s plays as in three.js',
    async (file) => {
      const path = join(samplesFolder, file);
      const model = keep(await new AssetManager().fetchModel(path));
      if (model.clips.length === 0) return;
      const clip = model.clips.length >> 1;
      const time = model.clips[clip].duration * 0.37;
      const root = keep(model.instantiate());
      root.animation.play(clip, { time });
      const { objects } = await readWithThree(path, { clip, time });
      for (const [index, mesh] of meshesOf(root).entries()) {
        expectClose(worldPositionsOf(mesh), objects[index].positions, 1e-4, mesh.name);
      }
    },
  );

  test("Kenney's models share one decoded colormap", async () => {
    let decodes = 0;
    const assets = new AssetManager({ decodeImage: (image) => ++decodes && image });
    const kenney = models.filter((path) => path.startsWith('kenney') && !path.includes('cake'));
    const loaded = await Promise.all(kenney.map((path) => assets.fetchModel(join(samplesFolder, path)).then(keep)));
    const images = new Set(loaded.flatMap((model) => model.textures.map((texture) => texture.image)));
    expect([loaded.length, images.size, decodes]).toEqual([15, 1, 1]);
    expect(memory().texture).toBe([...images][0].byteLength);
  });

  test('the knight lists its 76 clips, and their keys take no buffer memory', async () => {
    const model = keep(await new AssetManager().fetchModel(join(samplesFolder, 'kaykit/Knight.glb')));
    expect(model.clips.map((clip) => clip.name)).toContain('Idle');
    expect(model.clips).toHaveLength(76);
    const indexBuffers = new Set(model.primitives.map(({ indices }) => indices.data));
    const sizes = [
      ...model.primitives.map((primitive) => primitive.vertexCount * (primitive.getAttribute('joints') ? 48 : 32)),
      ...[...indexBuffers].map((data) => data.byteLength),
    ];
    expect(memory().buffer).toBe(sizes.reduce((sum, size) => sum + size));
  });
});
