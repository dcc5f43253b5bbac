import { TRS_LENGTH } from '../math/trs.js';
import { createBits } from './slot-bits.js';

/** Local transforms by slot. A scene has one that grows; nodes outside any scene share small ones. */
export class TransformPage {
  local: Float64Array;
  /** Slots written since the last resolve. */
  dirty: Int32Array;
  /** No slot from this one on is in use. */
  end = 0;

  constructor(capacity: number) {
    this.local = new Float64Array(capacity * TRS_LENGTH);
    this.dirty = createBits(capacity);
  }
}

/** Small, since one node that lives on outside a scene, as in a pool, keeps its whole page. */
const DETACHED_PAGE_CAPACITY = 32;
let detachedPage: TransformPage | null = null;

/**
 * A page with room for a node outside any scene. Its slots are never reused and only its nodes refer to it, so the
 * garbage collector frees it with them: a node that is made and dropped leaks nothing, with no finalizer.
 */
export function openDetachedPage(): TransformPage {
  if (detachedPage === null || detachedPage.end === DETACHED_PAGE_CAPACITY) {
    detachedPage = new TransformPage(DETACHED_PAGE_CAPACITY);
  }
  return detachedPage;
}
