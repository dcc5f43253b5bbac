import { ComputeBuffer, Kernel } from '@tickwork/compute';
import { createPlane, Mesh, ShaderMaterial } from '@tickwork/scene';

export function createCells(stage, x, options = {}) {
  const shape = { struct: 'Cell', fields: { x: 'f32' }, count: x.length, values: { x } };
  return stage.scene.keep(new ComputeBuffer(stage.renderer, { ...shape, ...options }));
}

/** A kernel that gives each cell the value of `expression`. */
export function createKernel(stage, output, expression, options = {}) {
  const code = `fn update(cell: Cell, index: u32) -> Cell { return Cell(${expression}); }`;
  return stage.scene.keep(new Kernel({ output, code, ...options }));
}

export async function readCells(cells) {
  return [...(await cells.read())].filter((_, index) => index % 4 === 0);
}

/** A pane that is red while the first cell is 0, green at 1 and blue at 2. */
export function showFirstCell(stage, cells) {
  const vertex = `${cells.wgsl}
    fn vertex(model: Model, material: Material) -> Vertex {
      var vertex = model.vertex;
      vertex.color = vec4f(vec3f(vec3f(readCell(0u).x) == vec3f(0.0, 1.0, 2.0)), 1.0);
      return vertex;
    }`;
  const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';
  const primitive = createPlane({ width: 2 }).set({ vertexTable: cells, color: new Float32Array(16).fill(1) });
  return stage.add(new Mesh(primitive, new ShaderMaterial({ vertex, surface, lit: false })));
}
