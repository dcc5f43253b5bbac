import { requireInteger, requireOneOf, requireOptions } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { $detailLevels, $layoutVersion } from '../keys.js';
import { type Bounds, createBounds, emptyBounds } from '../math/bounds.js';
import { requireAlive } from '../require-alive.js';
import { Resource } from '../resource.js';
import { type BufferArray, DataBuffer, requireRange } from './data-buffer.js';
import type { DetailLevel } from './detail-levels.js';
import { type IndexBuffer, type IndexInput, planIndices, requireIndicesWithin } from './indices.js';
import type { PrimitiveShape } from './primitive-shape.js';
import { countTriangles, type PrimitiveTopology, TOPOLOGIES } from './topology.js';
import {
  type AnyAttributeName,
  ATTRIBUTE_NAMES,
  type AttributeInput,
  type AttributeName,
  type AttributePlan,
  invalidGeometry,
  isEngineAttribute,
  listOwnAttributes,
  planAttribute,
  requireFiniteValues,
  type VertexAttribute,
} from './vertex-attribute.js';

/** Vertices that have no buffers: a `deform` or `displace` shader makes each from `model.vertexIndex`. */
export interface ProceduralVertices {
  /** How many there are. */
  readonly count: number;
  /** The box that they stay in, for culling. It is copied. */
  readonly bounds: Readonly<Bounds>;
  /** What the shader fills in for the fragment stage, besides `position` and `color`. */
  readonly attributes?: readonly ('normal' | 'tangent' | 'uv' | 'uv1')[];
}

/** The parts of a primitive, each optional; null removes one. Typed arrays are used as they are, not copied. */
export interface PrimitiveData extends Partial<Record<AttributeName, AttributeInput | null>> {
  /** Up to seven of your own, by name, with one to four numbers a vertex. Those that it does not name are kept. */
  attributes?: Readonly<Record<string, AttributeInput | null>>;
  /** Which vertices to join. Without them, vertices are joined in order. Front faces are counter-clockwise. */
  indices?: IndexInput | null;
  /** Rows of four numbers that a deformer's shader can read, such as the offsets of morph targets. */
  vertexTable?: DataBuffer<Float32Array> | null;
  /** Stands in for `position` and every other attribute. */
  procedural?: ProceduralVertices | null;
}

/** What a {@link Primitive} is made with. */
export interface PrimitiveOptions extends PrimitiveData {
  /** Three numbers for each vertex. Only a `procedural` primitive has none. */
  position?: AttributeInput;
  /** Default `triangle-list`. */
  topology?: PrimitiveTopology;
  /** For messages and GPU debuggers. */
  name?: string;
  /** The exact solid that the triangles stand for, if there is one. */
  shape?: PrimitiveShape | null;
}

let emptyAttribute: VertexAttribute | undefined;

/** Geometry that one draw can show. It holds its buffers. Triangles without normals are drawn faceted. */
export class Primitive extends Resource {
  /** How vertices are joined. */
  readonly topology: PrimitiveTopology;
  /** @internal */
  [$detailLevels]: readonly DetailLevel[] | null = null;

  readonly #attributes = new Map<string, VertexAttribute>();
  #indices: IndexBuffer | null = null;
  #vertexTable: DataBuffer<Float32Array> | null = null;
  #procedural: ProceduralVertices | null = null;
  #buffers: DataBuffer[] = [];
  #vertexCount = 0;
  #drawFirst = 0;
  #drawLimit = Infinity;
  #layoutVersion = 0;
  readonly #bounds: Bounds = createBounds();
  #boundsAreStale = true;
  #shape: PrimitiveShape | null = null;

  constructor(options: PrimitiveOptions) {
    super();
    const { name = '', topology = 'triangle-list', shape, ...data } = requireOptions('new Primitive', options);
    this.name = name;
    this.topology = requireOneOf('new Primitive', 'topology', topology, TOPOLOGIES);
    this.set(data);
    this.#shape = shape ? Object.freeze({ ...shape }) : null;
  }

  /** The exact solid that it stands for, to which physics fits a collider. Any change of positions makes it null. */
  get shape(): PrimitiveShape | null {
    return this.#shape;
  }

  /** How many vertices there are. */
  get vertexCount(): number {
    return this.#vertexCount;
  }

  /** The attributes that it has: the engine's, and then your own in order of name. */
  get attributeNames(): AnyAttributeName[] {
    return [...this.#attributes.keys()];
  }

  /** The vertex numbers, if there are any. */
  get indices(): IndexBuffer | null {
    return this.#indices;
  }

  /** Rows of four numbers that a deformer's shader can read. */
  get vertexTable(): DataBuffer<Float32Array> | null {
    return this.#vertexTable;
  }

  /** Set if a shader makes the vertices. Its attribute `position` is then empty, so picking and physics pass it by. */
  get procedural(): ProceduralVertices | null {
    return this.#procedural;
  }

  /** The first index that is drawn; without indices, the first vertex. */
  get drawFirst(): number {
    return this.#drawFirst;
  }

  /** How many indices are drawn; without indices, how many vertices. */
  get drawCount(): number {
    const available = (this.#indices?.data.length ?? this.#vertexCount) - this.#drawFirst;
    return Math.max(0, Math.min(available, this.#drawLimit));
  }

  /** How many of the drawn triangles can be read from `position`: all, or none if it is {@link procedural}. */
  get triangleCount(): number {
    return this.#procedural ? 0 : countTriangles(this.topology, this.drawCount);
  }

  /** The box around all the vertices. It follows changes to their positions. */
  get bounds(): Readonly<Bounds> {
    if (this.#boundsAreStale) this.#measure();
    return this.#bounds;
  }

  /** @internal Rises whenever the set of buffers changes. */
  get [$layoutVersion](): number {
    return this.#layoutVersion;
  }

  /** Where an attribute's values are; null if the primitive lacks it. */
  getAttribute(name: 'position'): VertexAttribute;
  getAttribute(name: AnyAttributeName): VertexAttribute | null;
  getAttribute(name: AnyAttributeName): VertexAttribute | null {
    return this.#attributes.get(name) ?? (name === 'position' ? noPositions() : null);
  }

  /** Replaces the given parts, which may have a new length, and keeps the rest. If they do not fit, nothing changes. */
  set(data: PrimitiveData): this {
    requireAlive('primitive.set', this);
    requireOptions('Primitive', data, [...ATTRIBUTE_NAMES, 'attributes', 'indices', 'vertexTable', 'procedural']);
    const { procedural = this.#procedural } = data;
    const own = requireOptions('Primitive "attributes"', data.attributes ?? {});
    const plans = new Map<string, AttributePlan>();
    let vertexCount = procedural ? requireInteger('Primitive', 'procedural.count', procedural.count, 0) : 0;
    for (const name of [...ATTRIBUTE_NAMES, ...listOwnAttributes(this.attributeNames, own)]) {
      const given = Object.hasOwn(own, name) ? own[name] : isEngineAttribute(name) ? data[name] : undefined;
      const input = given === undefined ? this.#attributes.get(name) : given;
      if (input && procedural) throw invalidGeometry(`a procedural one takes no "${name}". Give one or the other.`);
      if (!input && !procedural && name === 'position')
        throw invalidGeometry('"position" is missing. Give three numbers a vertex.');
      if (!input) continue;
      const plan = planAttribute(name, input, vertexCount);
      if (name === 'position') vertexCount = plan.vertexCount;
      if (plan.vertexCount !== vertexCount) {
        throw invalidGeometry(
          `"${name}" has ${plan.vertexCount} vertices and "position" has ${vertexCount}. Make them equal.`,
        );
      }
      if (plan.source instanceof DataBuffer) requireAlive(`Primitive "${name}"`, plan.source);
      plans.set(name, plan);
    }
    const indexInput = data.indices === undefined ? this.#indices : data.indices;
    if (indexInput instanceof DataBuffer) requireAlive('Primitive "indices"', indexInput);
    const areChecked = data.indices === undefined && vertexCount === this.#vertexCount;
    const indices = areChecked ? this.#indices : indexInput ? planIndices(indexInput, vertexCount) : null;

    const { vertexTable = this.#vertexTable } = data;
    if (vertexTable !== null) {
      if (!(vertexTable.data instanceof Float32Array) || vertexTable.data.length % 4 !== 0) {
        throw invalidGeometry('"vertexTable" must be a DataBuffer of a Float32Array with four numbers a row.');
      }
      requireAlive('Primitive "vertexTable"', vertexTable);
    }

    if (data.procedural) this.setBounds(data.procedural.bounds);
    this.#procedural = procedural && { ...procedural, bounds: this.#bounds };
    this.#vertexTable = vertexTable;
    this.#attributes.clear();
    for (const [name, { source, components, offset, stride }] of plans) {
      this.#attributes.set(name, { buffer: asBuffer(source), components, offset, stride });
    }
    this.#indices = indices && (asBuffer(indices) as IndexBuffer);
    this.#vertexCount = vertexCount;
    if (data.position) this.#notePositionsChanged();
    this.#adoptBuffers();
    this.notifyChange();
    return this;
  }

  /**
   * Overwrites one attribute from vertex `first` on, or the indices from index `first` on. Only that range is uploaded.
   * Data that is shared with other loaded models is copied first, so they do not change.
   */
  update(part: AnyAttributeName | 'indices', values: ArrayLike<number>, first = 0): this {
    requireAlive('primitive.update', this);
    const buffer = part === 'indices' ? this.#indices : this.#attributes.get(part)?.buffer;
    if (!buffer) throw invalidGeometry(`update("${part}"): there is no such part. Add it with set().`);
    const attribute = part === 'indices' ? undefined : this.#attributes.get(part);
    const components = attribute?.components ?? 1;
    const stride = attribute?.stride ?? 1;
    const count = values.length / components;
    if (!Number.isInteger(count)) {
      throw invalidGeometry(`update("${part}") got ${values.length} numbers. Pass ${components} for each vertex.`);
    }
    requireRange('primitive.update', first, count, buffer.data.length / stride);
    requireAlive('primitive.update', buffer);
    if (part === 'indices') requireIndicesWithin(values, this.#vertexCount);
    if (part === 'position') requireFiniteValues(part, values);

    const writable = buffer.readOnly ? this.#copyBuffer(buffer) : buffer;
    const start = first * stride + (attribute?.offset ?? 0);
    for (let item = 0; item < count; item++) {
      for (let component = 0; component < components; component++) {
        writable.data[start + item * stride + component] = values[item * components + component];
      }
    }
    writable.markChanged(first * stride, count * stride);
    return this;
  }

  /** Draws only `count` indices from `first` (vertices, without indices), for geometry that grows within its buffers. */
  setDrawRange(first: number, count = Infinity): this {
    requireInteger('setDrawRange', 'first', first, 0);
    if (count !== Infinity) requireInteger('setDrawRange', 'count', count, 0);
    this.#drawFirst = first;
    this.#drawLimit = count;
    this.notifyChange();
    return this;
  }

  /** Replaces {@link bounds}, until positions change. It is how a procedural primitive follows what it draws. */
  setBounds(bounds: Readonly<Bounds>): this {
    for (let axis = 0; axis < 3; axis++) {
      if (!Number.isFinite(bounds?.min?.[axis] + bounds?.max?.[axis])) {
        throw invalidGeometry('"bounds" must be { min, max }, each of three finite numbers.');
      }
    }
    for (let axis = 0; axis < 3; axis++) {
      this.#bounds.min[axis] = bounds.min[axis];
      this.#bounds.max[axis] = bounds.max[axis];
    }
    this.#boundsAreStale = false;
    this.notifyChange();
    return this;
  }

  /** Makes a primitive that can be changed without changing this one. Read-only buffers are shared, others copied. */
  clone(): Primitive {
    requireAlive('clone', this);
    for (const buffer of this.#buffers) requireAlive('clone', buffer);
    const { name, topology, procedural } = this;
    const copy = new Primitive({ position: this.#attributes.get('position'), procedural, name, topology });
    // These were checked when they were set.
    for (const [key, attribute] of this.#attributes) copy.#attributes.set(key, attribute);
    copy.#indices = this.#indices;
    copy.#vertexTable = this.#vertexTable;
    copy.#shape = this.#shape;
    copy.#adoptBuffers();
    for (const buffer of this.#buffers) if (!buffer.readOnly) copy.#copyBuffer(buffer);
    return copy.setDrawRange(this.#drawFirst, this.#drawLimit);
  }

  protected override onDispose(): void {
    this.#releaseBuffers(this.#buffers);
    super.onDispose();
  }

  readonly #onBufferChange = (buffer: Resource): void => {
    if (buffer === this.#attributes.get('position')?.buffer) this.#notePositionsChanged();
    this.notifyChange();
  };

  #notePositionsChanged(): void {
    this.#boundsAreStale = true;
    this.#shape = null;
  }

  /** Holds and watches exactly the buffers that are now in use. */
  #adoptBuffers(): void {
    const previous = this.#buffers;
    const buffers = new Set(Array.from(this.#attributes.values(), (attribute) => attribute.buffer));
    if (this.#indices) buffers.add(this.#indices);
    if (this.#vertexTable) buffers.add(this.#vertexTable);
    this.#buffers = [...buffers].map((buffer) => retain(buffer));
    this.#releaseBuffers(previous);
    for (const buffer of buffers) if (!buffer.readOnly) buffer.onChange.add(this.#onBufferChange);
    this.#layoutVersion++;
  }

  #releaseBuffers(buffers: DataBuffer[]): void {
    for (const buffer of buffers) {
      if (!buffer.readOnly) buffer.onChange.remove(this.#onBufferChange);
      release(buffer);
    }
  }

  #copyBuffer(shared: DataBuffer): DataBuffer {
    const buffer = shared.clone();
    for (const [name, attribute] of this.#attributes) {
      if (attribute.buffer === shared) this.#attributes.set(name, { ...attribute, buffer });
    }
    if (this.#indices === shared) this.#indices = buffer as IndexBuffer;
    if (this.#vertexTable === shared) this.#vertexTable = buffer as DataBuffer<Float32Array>;
    this.#adoptBuffers();
    return buffer;
  }

  #measure(): void {
    const { buffer, offset, stride } = this.getAttribute('position');
    const { min, max } = this.#bounds;
    const data = buffer.data;
    emptyBounds(this.#bounds);
    for (let at = offset; at < data.length; at += stride) {
      for (let axis = 0; axis < 3; axis++) {
        const coordinate = data[at + axis];
        if (!Number.isFinite(coordinate)) continue;
        if (coordinate < min[axis]) min[axis] = coordinate;
        if (coordinate > max[axis]) max[axis] = coordinate;
      }
    }
    this.#boundsAreStale = false;
  }
}

function noPositions(): VertexAttribute {
  emptyAttribute ??= { buffer: new DataBuffer(new Float32Array(0)), components: 3, offset: 0, stride: 3 };
  return emptyAttribute;
}

function asBuffer(source: DataBuffer | BufferArray): DataBuffer {
  return source instanceof DataBuffer ? source : new DataBuffer(source);
}
