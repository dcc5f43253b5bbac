import { VertexLayout } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import { AssetManager } from '@tickwork/assets';
import { describe, expect, test } from 'vitest';
import { expectClose, keep, memory, watchLeaksAndLog } from './support/checks.js';
import {
  createIo,
  load,
  meshesOf,
  TRIANGLE,
  toDataUri,
  toJson,
  triangleDocument,
  valuesOf,
  worldPositionsOf,
} from './support/fixtures.js';

watchLeaksAndLog();

/** JSON for one primitive whose positions are accessor 0, over one buffer view of `bytes`. */
const rawModel = (bytes, view, accessors) => ({
  asset: { version: '2.0' },
  buffers: [{ uri: toDataUri(bytes), byteLength: bytes.length }],
  bufferViews: [{ buffer: 0, byteLength: bytes.length, ...view }],
  accessors,
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  nodes: [{ mesh: 0 }],
});
const bytesOf = (numbers) => new Uint8Array(new Float32Array(numbers).buffer);
const POSITIONS = { bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 };

describe('accessors', () => {
  test('interleaved floats are one buffer that views the file in place', async () => {
    const { document, primitive, accessor } = triangleDocument();
    primitive.setAttribute('NORMAL', accessor('VEC3', new Float32Array([0, 0, 1, 0, 1, 0, 1, 0, 0])));
    const [loaded] = (await load(document)).primitives;
    const { buffer } = loaded.getAttribute('position');
    expect(loaded.getAttribute('normal').buffer).toBe(buffer);
    expect(buffer.readOnly).toBe(true);
    expect(buffer.data.byteOffset).toBeGreaterThan(20);
    expect(valuesOf(loaded, 'normal')).toEqual([0, 0, 1, 0, 1, 0, 1, 0, 0]);
    expect(memory().buffer).toBe(72);
  });

  const types = [Int8Array, Uint8Array, Int16Array, Uint16Array];
  const cases = types.flatMap((type) =>
    [true, false].flatMap((normalized) => Object.values(VertexLayout).map((layout) => [type, normalized, layout])),
  );
  test.for(cases)('%o with normalized %s reads right in a %s layout', async ([type, normalized, layout]) => {
    const { document, primitive, accessor } = triangleDocument();
    document.createExtension(KHRMeshQuantization).setRequired(true);
    const shapes = { POSITION: 3, NORMAL: 3, TANGENT: 4, TEXCOORD_0: 2, TEXCOORD_1: 2, COLOR_0: 3 };
    for (const [semantic, size] of Object.entries(shapes)) {
      const extremes = [0, -1, 127, -128, 32767, -32768, 5, 100, 1, 2, 3, 4];
      const values = accessor(`VEC${size}`, type.from(extremes.slice(0, size * 3)));
      primitive.setAttribute(semantic, values.setNormalized(normalized || !/POSITION|TEXCOORD/.test(semantic)));
    }
    const bytes = await createIo().setVertexLayout(layout).writeBinary(document);
    const [loaded] = keep(await new AssetManager().parseModel(bytes)).primitives;
    for (const [index, name] of ['position', 'normal', 'tangent', 'uv', 'uv1', 'color'].entries()) {
      const source = primitive.getAttribute(Object.keys(shapes)[index]);
      const expected = [0, 1, 2].flatMap((vertex) => source.getElement(vertex, []));
      expectClose(valuesOf(loaded, name), expected, 1e-7, name);
    }
  });

  test('sparse values replace zeros where there is no buffer view', async () => {
    const { document, primitive } = triangleDocument();
    primitive.getAttribute('POSITION').setSparse(true);
    const json = await toJson(document);
    expect(json.accessors[0]).not.toHaveProperty('bufferView');
    expect(valuesOf((await load(json)).primitives[0], 'position')).toEqual(TRIANGLE);
    delete json.accessors[0].sparse;
    expect(valuesOf((await load(json)).primitives[0], 'position')).toEqual(Array(9).fill(0));
  });

  test('sparse values leave another accessor of the same bytes alone', async () => {
    const sparse = {
      count: 1,
      indices: { bufferView: 0, componentType: 5121 },
      values: { bufferView: 0, byteOffset: 24 },
    };
    const json = rawModel(bytesOf(TRIANGLE), {}, [{ ...POSITIONS, sparse }, POSITIONS]);
    json.meshes[0].primitives[0].attributes.NORMAL = 1;
    const [loaded] = (await load(json)).primitives;
    expect(valuesOf(loaded, 'position')).toEqual([0, 1, 0, 1, 0, 0, 0, 1, 0]);
    expect(valuesOf(loaded, 'normal')).toEqual(TRIANGLE);
  });

  test('floats that are not aligned are read all the same', async () => {
    const json = rawModel(new Uint8Array([7, ...bytesOf(TRIANGLE)]), {}, [{ ...POSITIONS, byteOffset: 1 }]);
    expect(valuesOf((await load(json)).primitives[0], 'position')).toEqual(TRIANGLE);
  });

  test('the last strided element needs no padding after it', async () => {
    const json = rawModel(bytesOf([1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9]), { byteStride: 16 }, [POSITIONS]);
    expect(valuesOf((await load(json)).primitives[0], 'position')).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test('the columns of small matrices are padded to four bytes', async () => {
    const matrix = { bufferView: 0, componentType: 5121, type: 'MAT3', count: 1 };
    const json = rawModel(new Uint8Array([1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]), {}, [matrix]);
    let read = [];
    const extendNode = (data, reader) => {
      read = [...reader.readFloats(data.get('accessor'))];
    };
    json.nodes = [{ extensions: { TEST_matrix: { accessor: 0 } } }];
    await load(json, { extensions: [{ name: 'TEST_matrix', extendNode }] });
    expect(read).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test('an accessor that nothing uses is never looked at', async () => {
    const json = rawModel(bytesOf(TRIANGLE), {}, [POSITIONS, { count: 1e12 }]);
    expect((await load(json)).primitives).toHaveLength(1);
  });
});

describe('primitives', () => {
  test.for([
    [0, 'point-list', null, [3, 2, 1, 0]],
    [1, 'line-list', null, [3, 2, 1, 0]],
    [2, 'line-strip', [0, 1, 2, 3, 0], [3, 2, 1, 0, 3]],
    [3, 'line-strip', null, [3, 2, 1, 0]],
    [4, 'triangle-list', null, [3, 2, 1, 0]],
    [5, 'triangle-strip', null, [3, 2, 1, 0]],
    [6, 'triangle-list', [1, 2, 0, 2, 3, 0], [2, 1, 3, 1, 0, 3]],
  ])('mode %i becomes a %s', async ([mode, topology, plain, indexed]) => {
    const { document, primitive, accessor } = triangleDocument();
    primitive.setMode(mode).setAttribute('POSITION', accessor('VEC3', new Float32Array([...TRIANGLE, 1, 1, 0])));
    const [first] = (await load(document)).primitives;
    expect([first.topology, first.indices && [...first.indices.data]]).toEqual([topology, plain]);
    for (const type of [Uint8Array, Uint16Array, Uint32Array]) {
      primitive.setIndices(accessor('SCALAR', type.from([3, 2, 1, 0])));
      const [loaded] = (await load(document)).primitives;
      expect([...loaded.indices.data]).toEqual(indexed);
      expect(loaded.indices.readOnly).toBe(true);
    }
  });

  test('a mesh with vertex 65535 gets shared 32-bit indices', async () => {
    const { document, primitive, accessor } = triangleDocument();
    primitive.setAttribute('POSITION', accessor('VEC3', new Float32Array(65_536 * 3)));
    const given = Uint16Array.from({ length: 65_535 }, (_, at) => at + 1);
    primitive.setIndices(accessor('SCALAR', given));
    const { indices } = (await load(document)).primitives[0];
    expect([indices.data.constructor, indices.data.at(-1), indices.readOnly]).toEqual([Uint32Array, 65_535, true]);
  });

  test('a primitive that draws a small part of shared vertices gets only those, morph targets included', async () => {
    const { document, primitive, accessor, mesh } = triangleDocument();
    const along = (axis) => Float32Array.from({ length: 3000 }, (_, at) => (at % 3 === axis ? Math.floor(at / 3) : 0));
    primitive.setAttribute('POSITION', accessor('VEC3', along(0)));
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', along(1))));
    primitive.setIndices(accessor('SCALAR', new Uint16Array([12, 11, 10, 10, 11, 13])));
    mesh.setWeights([1]).addPrimitive(primitive.clone().setIndices(accessor('SCALAR', new Uint16Array([999, 2, 500]))));
    const [near, scattered] = meshesOf(keep((await load(document)).instantiate()));
    const drawn = (each) => [...each.primitive.indices.data].map((vertex) => worldPositionsOf(each)[vertex * 3 + 1]);
    expect([near.primitive.vertexCount, near.primitive.bounds.min[0], near.primitive.bounds.max[0]]).toEqual([
      4, 10, 13,
    ]);
    expect([drawn(near), drawn(scattered)]).toEqual([
      [12, 11, 10, 10, 11, 13],
      [999, 2, 500],
    ]);
    expect(scattered.primitive.vertexCount).toBe(3);
  });

  test('missing normals stay missing, and tangents go with them', async () => {
    const { document, primitive, accessor } = triangleDocument();
    primitive.setAttribute('TANGENT', accessor('VEC4', new Float32Array(12).fill(1)));
    const [loaded] = (await load(document)).primitives;
    expect([loaded.getAttribute('normal'), loaded.getAttribute('tangent')]).toEqual([null, null]);
  });

  test('a primitive with no positions or no vertices is skipped', async () => {
    const json = rawModel(bytesOf(TRIANGLE), {}, [POSITIONS, { ...POSITIONS, count: 0 }]);
    json.meshes[0].primitives.push({ attributes: { NORMAL: 0 } }, { attributes: { POSITION: 1 } });
    expect(meshesOf(keep((await load(json)).instantiate()))).toHaveLength(1);
  });

  test('nodes that show one mesh share its primitive and material', async () => {
    const { document, scene, mesh } = triangleDocument();
    scene.addChild(document.createNode().setMesh(mesh));
    const [first, second] = meshesOf(keep((await load(document)).instantiate()));
    expect(second.primitive).toBe(first.primitive);
    expect(second.material).toBe(first.material);
  });
});

describe('skins and morph targets', () => {
  const shift = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

  function skinned(joints, weights) {
    const parts = triangleDocument();
    const { document, primitive, accessor, scene, node } = parts;
    const hip = document.createNode('hip').setTranslation([0, 10, 0]);
    const knee = document.createNode('knee').setTranslation([2, 0, 0]);
    scene.addChild(hip.addChild(knee));
    const inverseBinds = accessor('MAT4', new Float32Array([...shift(0, -4, 0), ...shift(0, 0, -1)]));
    node.setSkin(document.createSkin().addJoint(hip).addJoint(knee).setInverseBindMatrices(inverseBinds));
    const everyVertex = (values) => [...values, ...values, ...values];
    for (let set = 0; set * 4 < joints.length; set++) {
      const part = (values) => everyVertex(values.slice(set * 4, set * 4 + 4));
      primitive.setAttribute(`JOINTS_${set}`, accessor('VEC4', Uint8Array.from(part(joints))));
      primitive.setAttribute(`WEIGHTS_${set}`, accessor('VEC4', Float32Array.from(part(weights))));
    }
    return { ...parts, hip, everyVertex };
  }
  /** Weights have 16 bits, and the two joints put a vertex up to 4 apart. */
  const WEIGHT_STEP_ERROR = 4 / 65535;
  const shifted = (offset) => TRIANGLE.map((value, index) => value + offset[index % 3]);
  const firstMesh = async (document) => meshesOf(keep((await load(document)).instantiate()))[0];

  test.for([
    ['one joint', [1, 0, 0, 0], [1, 0, 0, 0], [2, 10, -1]],
    ['weights that do not sum to 1', [0, 1, 0, 0], [2, 2, 0, 0], [1, 8, -0.5]],
    ['a second set of joints', [0, 0, 0, 0, 1, 0, 0, 0], [0.75, 0, 0, 0, 0.25, 0, 0, 0], [0.5, 7, -0.25]],
    ['the four heaviest of eight', [1, 0, 1, 0, 0, 1, 0, 1], [0.05, 0.2, 0.05, 0.2, 0.2, 0.05, 0.2, 0.05], [0, 6, 0]],
    ['no weight at all', [0, 0, 0, 0], [0, 0, 0, 0], [0, 6, 0]],
    ['a weightless joint that does not exist', [0, 99, 0, 0], [1, 0, 0, 0], [0, 6, 0]],
  ])('skinning follows %s', async ([, joints, weights, offset]) => {
    expectClose(
      worldPositionsOf(await firstMesh(skinned(joints, weights).document)),
      shifted(offset),
      WEIGHT_STEP_ERROR,
    );
  });

  test.for([3, 0])("a skinned node's own transform is ignored, at scale %i", async (scale) => {
    const { document, node } = skinned([0, 0, 0, 0], [1, 0, 0, 0]);
    node.setTranslation([5, 5, 5]).setRotation([0, 0.6, 0, 0.8]).setScale([scale, scale, scale]);
    expectClose(worldPositionsOf(await firstMesh(document)), shifted([0, 6, 0]));
  });

  test('joints and weights share one buffer', async () => {
    const { primitive } = await firstMesh(skinned([0, 1, 0, 0], [0.5, 0.5, 0, 0]).document);
    expect(primitive.getAttribute('joints').buffer).toBe(primitive.getAttribute('weights').buffer);
  });

  test('joints that are in no scene still place the mesh, and each instance has its own', async () => {
    const { document, scene, hip } = skinned([1, 0, 0, 0], [1, 0, 0, 0]);
    scene.removeChild(hip);
    const model = await load(document);
    const [first, second] = [keep(model.instantiate()), keep(model.instantiate())];
    first.find('hip').x = 1;
    expectClose(worldPositionsOf(meshesOf(first)[0]), shifted([3, 10, -1]));
    expectClose(worldPositionsOf(meshesOf(second)[0]), shifted([2, 10, -1]));
  });

  test("default weights morph a mesh, and a node's weights replace them", async () => {
    const { document, primitive, accessor, mesh, scene } = triangleDocument({ textured: true });
    const target = (semantic, type, values) =>
      document.createPrimitiveTarget().setAttribute(semantic, accessor(type, new Float32Array(values)));
    primitive.addTarget(target('POSITION', 'VEC3', [2, 0, 0, 2, 0, 0, 2, 0, 0]));
    primitive.addTarget(target('TEXCOORD_0', 'VEC2', [1, 1, 1, 1, 1, 1]));
    mesh.setWeights([0.5, 0]);
    scene.addChild(document.createNode().setMesh(mesh).setWeights([-1, 0.25]));
    const [first, second] = meshesOf(keep((await load(document)).instantiate()));
    expect(worldPositionsOf(first)).toEqual(shifted([1, 0, 0]));
    expect(worldPositionsOf(second)).toEqual(shifted([-2, 0, 0]));
    expect(second.primitive).toBe(first.primitive);
    expect([...second.deformer.morphWeights.values]).toEqual([-1, 0.25]);
  });

  test('morphs come before skinning', async () => {
    const { document, primitive, accessor, mesh, hip, everyVertex } = skinned([0, 0, 0, 0], [1, 0, 0, 0]);
    const displacements = accessor('VEC3', new Float32Array(everyVertex([0, 0, 1])));
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', displacements));
    mesh.setWeights([1]);
    hip.setScale([1, 1, 3]);
    expectClose(worldPositionsOf(await firstMesh(document)), shifted([0, 6, 3]));
  });
});
