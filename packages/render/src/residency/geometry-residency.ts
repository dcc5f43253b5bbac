import { describe, TickworkError } from '@tickwork/core';
import type { DataBuffer, Primitive, VertexAttribute } from '@tickwork/scene';
import { $detailLevels, $layoutVersion, countTriangles } from '@tickwork/scene/internal';
import type { BindGroupLayout, IndexFormat, VertexFormat, VertexStreamLayout } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle, BufferHandle, GeometryHandle } from '../device/handles.js';
import type { Faults } from '../faults.js';
import type { Lender } from '../guest.js';
import { locationOf } from '../shaders/own-values.js';
import { BufferResidency } from './buffer-residency.js';
import { interleave, type VertexStream } from './interleave.js';
import { Residency } from './residency.js';

export const VERTEX_TABLE_LAYOUT: BindGroupLayout = ['table'];
/** WebGPU has eight vertex buffers, and the instances take one. */
const MOST_STREAMS = 7;

/** A primitive on the GPU. */
export class ResidentGeometry {
  /** Null while there is nothing to draw: no vertices, no memory, or a buffer or the primitive is disposed. */
  handle: GeometryHandle | null = null;
  /** Group 3, for a primitive with a vertex table. */
  tableGroup: BindGroupHandle | null = null;
  /** Without `position`, they have no buffers and the shader makes them. */
  attributes: string[] = [];
  layout: VertexStreamLayout[] = [];
  stripIndexFormat: IndexFormat | null = null;
  /** Equal for geometries that can share a pipeline. */
  pipelineKey = '';
  first = 0;
  count = 0;
  triangles = 0;
  /** Centre and radius. */
  readonly sphere: Float64Array = new Float64Array(4);
  /** Rises when meshes with this geometry must be looked at again. */
  version = 0;
  layoutVersion = -1;
  stopListening: (() => void)[] = [];

  constructor(
    readonly id: number,
    readonly primitive: Primitive,
  ) {}
}

export class GeometryResidency extends Residency<Primitive, ResidentGeometry> {
  readonly #device: Device;
  readonly #faults: Faults;
  readonly #vertices: BufferResidency;
  readonly #indices: BufferResidency;
  readonly #tables: BufferResidency;
  #nextId = 0;

  constructor(device: Device, faults: Faults) {
    super();
    this.#device = device;
    this.#faults = faults;
    this.#vertices = new BufferResidency(device, 'vertex');
    this.#indices = new BufferResidency(device, 'index');
    this.#tables = new BufferResidency(device, 'table');
  }

  override flush(): void {
    this.#vertices.flush();
    this.#indices.flush();
    this.#tables.flush();
    super.flush();
  }

  override dispose(): void {
    super.dispose();
    this.#vertices.dispose();
    this.#indices.dispose();
    this.#tables.dispose();
  }

  protected override create(primitive: Primitive): ResidentGeometry {
    const geometry = new ResidentGeometry(this.#nextId++, primitive);
    this.refresh(primitive, geometry);
    return geometry;
  }

  protected override refresh(primitive: Primitive, geometry: ResidentGeometry): void {
    if (geometry.layoutVersion !== primitive[$layoutVersion]) {
      this.free(geometry);
      this.#bind(primitive, geometry);
      geometry.layoutVersion = primitive[$layoutVersion];
    }
    geometry.first = primitive.drawFirst;
    geometry.count = primitive.drawCount;
    geometry.triangles = countTriangles(primitive.topology, geometry.count);
    if (updateSphere(geometry.sphere, primitive) || primitive[$detailLevels] !== null) geometry.version++;
  }

  protected override free(geometry: ResidentGeometry): void {
    for (const stop of geometry.stopListening.splice(0)) stop();
    if (geometry.handle !== null) this.#device.destroy(geometry.handle);
    if (geometry.tableGroup !== null) this.#device.destroy(geometry.tableGroup);
    geometry.handle = geometry.tableGroup = null;
    geometry.version++;
  }

  #bind(primitive: Primitive, geometry: ResidentGeometry): void {
    const streams: VertexStream[] = [];
    const { indices, vertexTable, topology, procedural } = primitive;
    const names = primitive.attributeNames;
    geometry.attributes = [...(procedural?.attributes ?? names)];
    for (const name of names) {
      const attribute = primitive.getAttribute(name) as VertexAttribute;
      const location = locationOf(name, names);
      const { buffer } = attribute;
      const bytes = buffer.data.BYTES_PER_ELEMENT;
      const stride = attribute.stride * bytes;
      let stream = streams.find((other) => other.buffer === buffer && other.stride === stride);
      if (stream === undefined) {
        stream = { buffer, stride, attributes: [] };
        streams.push(stream);
      }
      stream.attributes.push({ location, format: formatOf(name, attribute), offset: attribute.offset * bytes });
    }

    const buffers = [...streams.map((stream) => stream.buffer), indices, vertexTable].filter(
      (buffer) => buffer !== null,
    );
    if (buffers.some((buffer) => buffer.disposed || buffer.data.length === 0)) return;
    const { maxIndex } = this.#device.limits;
    if (indices !== null && primitive.vertexCount - 1 > maxIndex) {
      const message = `${describe(primitive)} has ${primitive.vertexCount} vertices and is left out. This GPU's limit is ${maxIndex + 1}.`;
      this.#faults.report(new TickworkError('GPU_LIMIT', message));
      return;
    }
    const free = (): void => this.free(geometry);
    if (streams.length > MOST_STREAMS) {
      // The last are joints, weights and the user's own, which change less often than positions do.
      const sources = streams.splice(MOST_STREAMS - 1);
      const merged = interleave(sources, primitive.vertexCount);
      const rebindLater = (): void => {
        geometry.layoutVersion = -1;
      };
      streams.push(merged);
      geometry.stopListening.push(() => merged.buffer.dispose());
      for (const { buffer } of sources) {
        geometry.stopListening.push(buffer.onWrite.add(rebindLater), buffer.onDisposed.add(free));
        // A buffer that kernels write then keeps its `data` up to date.
        (buffer as Partial<Lender>).lend?.(this.#device, false);
      }
    }
    const format = indices?.data instanceof Uint16Array ? 'uint16' : 'uint32';
    geometry.layout = streams.map(({ stride, attributes }) => ({ stride, attributes }));
    geometry.stripIndexFormat = indices && topology.endsWith('strip') ? format : null;
    geometry.pipelineKey = JSON.stringify([
      topology,
      geometry.stripIndexFormat,
      geometry.layout,
      geometry.attributes,
      vertexTable !== null,
    ]);
    const use = (residency: BufferResidency, buffer: DataBuffer & Partial<Lender>): BufferHandle => {
      residency.ownerName = primitive.name;
      const { handle, onMissing } = buffer.lend?.(this.#device, residency === this.#tables) ?? residency.get(buffer);
      geometry.stopListening.push(buffer.onDisposed.add(free), onMissing.add(free));
      return handle;
    };
    if (vertexTable !== null) {
      const resources = [use(this.#tables, vertexTable)];
      geometry.tableGroup = this.#device.createBindGroup({
        label: primitive.name,
        layout: VERTEX_TABLE_LAYOUT,
        resources,
      });
    }
    geometry.handle = this.#device.createGeometry({
      label: primitive.name,
      layout: geometry.layout,
      buffers: streams.map((stream) => use(this.#vertices, stream.buffer)),
      indices: indices && { buffer: use(this.#indices, indices), format },
    });
  }
}

function formatOf(name: string, { buffer: { data }, components }: VertexAttribute): VertexFormat {
  const isSigned = data instanceof Int8Array || data instanceof Int16Array;
  const type = data instanceof Float32Array ? 'float' : name === 'joints' ? 'uint' : isSigned ? 'snorm' : 'unorm';
  return `${type}${data.BYTES_PER_ELEMENT * 8}${components > 1 ? `x${components}` : ''}` as VertexFormat;
}

/** Fits a sphere around the primitive's box, and returns whether it changed. */
function updateSphere(sphere: Float64Array, primitive: Primitive): boolean {
  const { min, max } = primitive.bounds;
  let changed = false;
  let radiusSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const centre = (min[axis] + max[axis]) / 2;
    changed ||= centre !== sphere[axis];
    sphere[axis] = centre;
    radiusSquared += (max[axis] - centre) * (max[axis] - centre);
  }
  const radius = Math.sqrt(radiusSquared);
  changed ||= radius !== sphere[3];
  sphere[3] = radius;
  return changed;
}
