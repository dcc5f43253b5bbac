import { PassFlags } from '@tickwork/render/internal';
import { BLUE, CLEAR, fullscreenShader, GREEN, RED, rectangle, SOLID, toPicture, WHITE } from './rig.js';

export const SCENE_PICTURE = ['RG', 'BW'];

const TEXTURED = `
  struct Paint { color: vec4f }
  struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
  @group(0) @binding(0) var<uniform> paint: Paint;
  @group(0) @binding(1) var<storage, read> offsets: array<vec4f>;
  @group(0) @binding(2) var image: texture_2d<f32>;
  @group(0) @binding(3) var imageSampler: sampler;
  @vertex fn vertexMain(@location(0) position: vec3f, @location(15) instance: u32) -> Varyings {
    let moved = position + offsets[instance].xyz;
    return Varyings(vec4f(moved, 1.0), moved.xy * vec2f(0.5, -0.5) + 0.5);
  }
  @fragment fn fragmentMain(varyings: Varyings) -> @location(0) vec4f {
    return textureSample(image, imageSampler, varyings.uv) * paint.color;
  }`;

const PRESENT = fullscreenShader(
  'return textureLoad(image, vec2i(position.xy), 0);',
  '@group(0) @binding(0) var image: texture_2d<f32>;',
);

/** A frame like the renderer's, with every kind of object, for the rig's device and its 2 by 2 canvas. */
export function createScene(rig) {
  const { device } = rig;
  const handles = [];
  const keep = (handle) => handles[handles.push(handle) - 1];

  const image = keep(rig.texture(2, 2, { mipLevels: 2, data: [RED, GREEN, BLUE, WHITE] }));
  device.generateMipmaps(image);
  const offsets = new Float32Array([0, 0, 0, 0, 1, 0, 0, 0]);
  const table = keep(rig.buffer('table', offsets));
  const layout = ['uniform', 'table', 'texture', 'sampler'];
  const paint = keep(rig.buffer('uniform', new Float32Array([1, 1, 1, 1])));
  const material = keep(rig.group(layout, paint, table, image, keep(rig.sampler())));
  const instances = keep(rig.buffer('vertex', new Uint32Array([0, 1])));
  const geometry = keep(
    device.createGeometry({
      label: 'left half',
      layout: SOLID.vertexLayout,
      buffers: [keep(rig.buffer('vertex', new Float32Array(rectangle(-1, -1, 0, 1))))],
      indices: { buffer: keep(rig.buffer('index', new Uint16Array([0, 1, 2, 3, 4, 5]))), format: 'uint16' },
    }),
  );
  const textured = keep(
    rig.pipeline({
      ...SOLID,
      code: TEXTURED,
      bindGroupLayouts: [layout],
      instanced: true,
      cullMode: 'back',
      blend: { color: ['one', 'one'], alpha: ['one', 'one'] },
      depth: { compare: 'greater', write: true },
      samples: 4,
    }),
  );
  const resolve = keep(rig.texture(2, 2));
  const depth = keep(rig.texture(2, 2, { format: 'depth32float', samples: 4 }));
  const target = keep(rig.target(keep(rig.texture(2, 2, { samples: 4 })), { depth, resolve }));
  const present = keep(rig.pipeline({ code: PRESENT, bindGroupLayouts: [['texture']], colorFormat: 'surface' }));
  const resolved = keep(rig.group(['texture'], resolve));
  const black = new Float32Array([0, 0, 0, 1]);

  function draw(timed = false) {
    device.writeBuffer(table, 0, offsets, 0, offsets.length);
    device.beginFrame(timed);
    device.beginPass(target, CLEAR | PassFlags.resolve, black);
    device.setInstanceBuffer(instances);
    for (let instance = 0; instance < 2; instance++) {
      device.setPipeline(textured);
      device.setBindGroup(0, material);
      device.setGeometry(geometry);
      device.draw(0, 6, instance, 1);
    }
    device.endPass();
    device.beginPass(null, CLEAR, black);
    device.setPipeline(present);
    device.setBindGroup(0, resolved);
    device.draw(0, 3, 0, 1);
    device.endPass();
    device.endFrame();
  }

  return {
    draw,
    resolve,
    picture() {
      draw();
      return toPicture(rig.readCanvas(), 2);
    },
    destroy() {
      for (const handle of handles) device.destroy(handle);
    },
  };
}
