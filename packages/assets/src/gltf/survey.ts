// Adds up what a file will cost from its JSON alone, so that one over the limit is refused before any of that is spent.
// It errs low, and the reader counts again exactly as it goes.

import type { JsonValue } from '../files/json-value.js';
import { elementBytesOf } from './accessors.js';
import { listInputs } from './clips.js';
import {
  BYTES_PER_DEFORMER,
  BYTES_PER_JOINT,
  BYTES_PER_MORPH_ROW,
  BYTES_PER_MORPH_TARGET,
  BYTES_PER_PRIMITIVE,
  BYTES_PER_TRACK,
} from './costs.js';
import { measureExtras } from './extras.js';
import { isGiven, isSlip } from './slips.js';

const READ_SEMANTICS = /^(POSITION|NORMAL|TANGENT|TEXCOORD_[01]|COLOR_0)$/;
const SKIN_SEMANTICS = /^(JOINTS|WEIGHTS)_\d+$/;
const MODE_FAN = 6;
/** How many triangles meet at a vertex of a closed mesh. */
const INDICES_PER_VERTEX = 6;

/** A slip adds nothing here. The reader reports it, and knows whether the model can do without that part. */
function skipSlip<Result>(measure: () => Result): Result | undefined {
  try {
    return measure();
  } catch (error) {
    if (isSlip(error)) return undefined;
    throw error;
  }
}

/** An accessor that overruns its view is malformed rather than large, which reading it will say. */
function countOf(reference: JsonValue): number {
  const accessor = reference.follow('accessors');
  const view = accessor.get('bufferView');
  const room = isGiven(view) ? view.follow('bufferViews').get('byteLength').integer() : Infinity;
  return Math.min(accessor.get('count').integer(), Math.floor(room / elementBytesOf(accessor)));
}

class Survey {
  readonly #counted = new Set<unknown>();
  /** What each node that shows a mesh or a camera adds, by that object. */
  readonly #costsOfUse = new Map<unknown, number>();
  #bytes = 0;

  addNode(node: JsonValue): void {
    const [skin, camera] = [node.get('skin'), node.get('camera')];
    const isSkinned = isGiven(skin);
    if (isSkinned) skipSlip(() => this.#addSkin(skin.follow('skins')));
    if (isGiven(camera)) skipSlip(() => this.#addUse(camera.follow('cameras')));
    if (!isGiven(node.get('mesh'))) return;
    const mesh = node.get('mesh').follow('meshes');
    const primitives = mesh.get('primitives');
    if (this.#isNew(mesh.value)) {
      // Their number alone may be too much.
      primitives.requireWithin('decodedBytes', primitives.length * BYTES_PER_PRIMITIVE);
      for (const primitive of primitives.items()) this.#addPrimitive(primitive, isSkinned);
    }
    this.#addUse(mesh);
    if (isSkinned || primitives.at(0).lenient.get('targets').length > 0)
      this.#add(primitives.length * BYTES_PER_DEFORMER, node);
  }

  addAnimation(animation: JsonValue): void {
    this.#add(animation.get('channels').length * BYTES_PER_TRACK, animation.get('channels'));
    for (const input of listInputs(animation)) {
      // Keys are read only when they are played, but the last time of those that lie in no view has to be made.
      if (skipSlip(() => !input.follow('accessors').get('bufferView').exists)) skipSlip(() => this.#addAccessor(input));
    }
  }

  #addUse(object: JsonValue): void {
    let bytes = this.#costsOfUse.get(object.value);
    if (bytes === undefined) {
      const targetCount = object.get('primitives').at(0).lenient.get('targets').length;
      bytes = measureExtras(object.get('extras')) + targetCount * BYTES_PER_MORPH_TARGET;
      this.#costsOfUse.set(object.value, bytes);
    }
    this.#add(bytes, object);
  }

  #addSkin(skin: JsonValue): void {
    if (!this.#isNew(skin.value)) return;
    this.#add(skin.get('joints').length * BYTES_PER_JOINT, skin.get('joints'));
    this.#addAccessor(skin.get('inverseBindMatrices'), skin.pointer);
  }

  #addPrimitive(primitive: JsonValue, isSkinned: boolean): void {
    const attributes = primitive.get('attributes');
    const position = attributes.get('POSITION');
    if (!position.exists) return;
    const ownsVertices = this.#addAccessor(position);
    for (const semantic of attributes.keys()) {
      const reference = attributes.get(semantic);
      if (READ_SEMANTICS.test(semantic)) skipSlip(() => this.#addAccessor(reference));
      else if (isSkinned && SKIN_SEMANTICS.test(semantic)) skipSlip(() => this.#addAccessor(reference, semantic));
    }
    const indices = primitive.get('indices');
    this.#addAccessor(indices);
    const indexCount = isGiven(indices) ? countOf(indices) : 0;
    const drawn = ownsVertices ? indexCount : Math.floor(indexCount / INDICES_PER_VERTEX);
    const vertexCount = Math.min(countOf(position), isGiven(indices) ? drawn : Infinity);
    const isFan = primitive.get('mode').value === MODE_FAN;
    if (isFan && ownsVertices) this.#add(vertexCount * 3 * Uint16Array.BYTES_PER_ELEMENT, primitive);
    this.#add(BYTES_PER_PRIMITIVE + vertexCount + indexCount, primitive);

    for (const target of primitive.lenient.get('targets').items()) {
      for (const semantic of target.keys().filter((each) => READ_SEMANTICS.test(each) && attributes.get(each).exists)) {
        const reference = target.get(semantic);
        const offsetBytes = isGiven(reference) && skipSlip(() => elementBytesOf(reference.follow('accessors')));
        if (offsetBytes) this.#add(vertexCount * (offsetBytes + BYTES_PER_MORPH_ROW), primitive.get('targets'));
      }
    }
  }

  /** Counts an accessor once for each kind of `use`, and tells whether this was the first time. */
  #addAccessor(reference: JsonValue, use = ''): boolean {
    if (!isGiven(reference) || !this.#isNew(`${reference.integer()} ${use}`)) return false;
    const accessor = reference.follow('accessors');
    this.#add(countOf(reference) * elementBytesOf(accessor), accessor.get('count'));
    return true;
  }

  #isNew(key: unknown): boolean {
    return this.#counted.size < this.#counted.add(key).size;
  }

  #add(bytes: number, place: JsonValue): void {
    this.#bytes += bytes;
    place.requireWithin('decodedBytes', this.#bytes);
  }
}

/** Refuses a file whose `nodes`, which are indices, would cost more than `limits.decodedBytes`. */
export function requireAffordable(json: JsonValue, nodes: readonly number[]): void {
  const survey = new Survey();
  const list = json.get('nodes');
  for (const index of nodes) survey.addNode(list.at(index));
  for (const animation of json.lenient.get('animations').items()) survey.addAnimation(animation);
}
