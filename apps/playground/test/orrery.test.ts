import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { IS_LONG } from '@tickwork/testing/long';
import { vec3 } from 'gl-matrix';
import { validateBytes } from 'gltf-validator';
import { beforeAll, expect, test, vi } from 'vitest';

async function makeOrrery() {
  vi.resetModules();
  return (await import('../models/orrery/index.js')).default();
}

let glb: Uint8Array;
beforeAll(async () => {
  glb = await makeOrrery();
}, 120_000);

test('the orrery is valid glTF', async () => {
  // Tangents are left for the engine to work out, as the format allows.
  const { issues } = await validateBytes(glb, { ignoredIssues: ['MESH_PRIMITIVE_GENERATED_TANGENT_SPACE'] });
  expect(issues.messages.filter(({ severity }) => severity <= 1)).toEqual([]);
});

test.runIf(IS_LONG)('the orrery is the same file in every run', async () => {
  expect(Buffer.compare(await makeOrrery(), glb)).toBe(0);
});

test('every triangle of the orrery faces the way that its normals point', async () => {
  const document = await new NodeIO().registerExtensions(ALL_EXTENSIONS).readBinary(glb);
  const insideOut = [];
  for (const mesh of document.getRoot().listMeshes()) {
    for (const primitive of mesh.listPrimitives()) {
      const indices = primitive.getIndices()!.getArray()!;
      for (let at = 0; at < indices.length; at += 3) {
        const read = (name) =>
          [0, 1, 2].map((corner) => primitive.getAttribute(name)!.getElement(indices[at + corner], []));
        const [first, second, third] = read('POSITION');
        const face = vec3.cross([], vec3.subtract([], second, first), vec3.subtract([], third, first));
        const normal = read('NORMAL').reduce((sum, each) => vec3.add([], sum, each));
        // The margin is for triangles with no area, at the poles of turned shapes.
        if (vec3.dot(face, normal) < -1e-9) insideOut.push(mesh.getName());
      }
    }
  }
  expect([...new Set(insideOut)]).toEqual([]);
});
