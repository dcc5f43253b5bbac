import { computeNormals, DataBuffer, Material, Mesh, Primitive, raycast } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { BLACK, expectColor, GREEN, onEachBackend, RED } from '../support/stage.js';

const bounds = { min: [-1, -1, 0], max: [1, 1, 0] };
const displace = `fn displace(model: Model, material: Material) -> Vertex {
  let row = vertexTable[model.vertexIndex];
  var vertex = model.vertex;
  vertex.position = vec3f(row.xy, 0.0);
  vertex.uv = row.zw;
  return vertex;
}`;
const shade = 'fn shade(fragment: Fragment, material: Material) -> vec4f { return vec4f(fragment.uv, 0.0, 1.0); }';
const shader = [
  { name: 'displace.wgsl', code: displace },
  { name: 'shade.wgsl', code: shade },
];

function createMesh(options = {}) {
  const rows = [-1, -1, 1, 0, 0, -1, 1, 0, -1, 1, 1, 0, 0, -1, 0, 1, 1, -1, 0, 1, 1, 1, 0, 1];
  const primitive = new Primitive({
    procedural: { count: 6, bounds, attributes: ['uv'] },
    vertexTable: new DataBuffer(new Float32Array(rows)),
    ...options,
  });
  return new Mesh(primitive, new Material({ name: 'rows', parameters: {}, maps: {}, shader }));
}

onEachBackend('a procedural primitive', (rig) => {
  test('draws the vertices that its shader makes, within its draw range and bounds', async () => {
    const { primitive } = rig.stage.add(createMesh());
    const whole = await rig.stage.shoot();
    expectColor(whole.at(0.1, 0.9), RED);
    expectColor(whole.at(0.9, 0.9), GREEN);
    expect(rig.stage.frame().triangles).toBe(2);
    primitive.setDrawRange(3);
    expectColor((await rig.stage.shoot()).at(0.1, 0.9), BLACK);
    primitive.setBounds({ min: [50, 0, 0], max: [51, 1, 0] });
    expect(rig.stage.frame().triangles).toBe(0);
  });

  test('numbers its vertices by its indices', async () => {
    rig.stage.add(createMesh({ indices: [3, 4, 5] }));
    const picture = await rig.stage.shoot();
    expectColor(picture.at(0.1, 0.9), BLACK);
    expectColor(picture.at(0.9, 0.9), GREEN);
  });

  test('shows in the same frame what was written just before it', async () => {
    const { primitive } = rig.stage.add(createMesh());
    rig.stage.frame();
    rig.stage.scene.onBeforeDraw.add(() => primitive.setDrawRange(3));
    expect(rig.stage.frame().triangles).toBe(1);
  });

  test('has bounds, clones, and no triangles for rays', () => {
    const mesh = rig.stage.add(createMesh());
    expect(raycast(mesh, { origin: [-0.9, -0.9, 1], direction: [0, 0, -1] })).toBeNull();
    expect([...mesh.getWorldBounds().max]).toEqual([1, 1, 0]);
    expect(rig.stage.scene.keep(mesh.primitive.clone()).vertexCount).toBe(6);
    expect(() => computeNormals(mesh.primitive)).toThrow(/procedural/);
    expect(() => mesh.primitive.set({ uv: [0, 0] })).toThrow(/procedural/);
    expect(() => new Primitive({ procedural: { count: 3 } })).toThrow(/bounds/);
  });
});
