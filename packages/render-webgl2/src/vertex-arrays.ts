import { type GeometryDescriptor, INSTANCE_LOCATION } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlBuffer, GlGeometry } from './handles.js';

const COMPONENT_TYPES = {
  float32: 'FLOAT',
  unorm8: 'UNSIGNED_BYTE',
  uint8: 'UNSIGNED_BYTE',
  snorm8: 'BYTE',
  unorm16: 'UNSIGNED_SHORT',
  uint16: 'UNSIGNED_SHORT',
  snorm16: 'SHORT',
} as const;

/** A geometry is a vertex array, whose last attribute is pointed at the instance buffer for each draw. */
export class VertexArrays {
  readonly #context: Context;
  readonly #geometries = new Set<GlGeometry>();
  #empty: GlGeometry | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** For draws that have no geometry. */
  get empty(): GlGeometry {
    this.#empty ??= this.create({ label: '', layout: [], buffers: [], indices: null });
    return this.#empty;
  }

  create({ layout, buffers, indices }: GeometryDescriptor): GlGeometry {
    const context = this.#context;
    const { gl } = context;
    const native = gl.createVertexArray();
    context.bindVertexArray(native);
    layout.forEach(({ stride, attributes }, stream) => {
      context.bindBuffer(gl.ARRAY_BUFFER, (buffers[stream] as GlBuffer).native);
      for (const { location, format, offset } of attributes) {
        const [component, size = 1] = format.split('x');
        const type = gl[COMPONENT_TYPES[component as keyof typeof COMPONENT_TYPES]];
        gl.enableVertexAttribArray(location);
        if (format.startsWith('uint')) gl.vertexAttribIPointer(location, Number(size), type, stride, offset);
        else gl.vertexAttribPointer(location, Number(size), type, format.includes('norm'), stride, offset);
      }
    });
    gl.vertexAttribDivisor(INSTANCE_LOCATION, 1);
    if (indices) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (indices.buffer as GlBuffer).native);

    const indexBytes = indices ? (indices.format === 'uint16' ? 2 : 4) : 0;
    const geometry: GlGeometry = { kind: 'geometry', native, indexBytes, instanceBuffer: null, firstInstance: 0 };
    this.#geometries.add(geometry);
    return context.own(geometry, () => {
      this.#geometries.delete(geometry);
      gl.deleteVertexArray(native);
    });
  }

  /** Stands in for a base instance, which WebGL2 lacks. */
  pointAtInstances(geometry: GlGeometry, buffer: GlBuffer | null, firstInstance: number): void {
    if (geometry.instanceBuffer === buffer && geometry.firstInstance === firstInstance) return;
    const context = this.#context;
    const { gl } = context;
    context.bindVertexArray(geometry.native);
    context.bindBuffer(gl.ARRAY_BUFFER, buffer ? buffer.native : null);
    gl.vertexAttribIPointer(INSTANCE_LOCATION, 1, gl.UNSIGNED_INT, 4, firstInstance * 4);
    if (!buffer) gl.disableVertexAttribArray(INSTANCE_LOCATION);
    else if (!geometry.instanceBuffer) gl.enableVertexAttribArray(INSTANCE_LOCATION);
    if (buffer) buffer.feedsInstances = true;
    geometry.instanceBuffer = buffer;
    geometry.firstInstance = firstInstance;
  }

  /** Call before deleting a buffer. A vertex array that still pointed at it would keep its memory, or fail to draw. */
  forgetInstances(buffer: GlBuffer): void {
    if (!buffer.feedsInstances) return;
    for (const geometry of this.#geometries) {
      if (geometry.instanceBuffer === buffer) this.pointAtInstances(geometry, null, 0);
    }
  }
}
