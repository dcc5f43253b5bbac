import { BOX_LENGTH, BRANCH_SHIFT, LEAF_SHIFT, SPHERE_LENGTH, type SphereTree } from '@tickwork/scene/internal';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { DrawList } from '../visibility/draw-list.js';
import { touchesSphere } from '../visibility/frustum.js';
import type { LargeBatch } from './large-batch.js';

/** A run of visible slots at least this long gets a draw of its own, which is cheaper than copying it. */
const SHORTEST_DIRECT_RUN = 2048;

const leafSpheres = /* @__PURE__ */ new Float32Array(SPHERE_LENGTH << LEAF_SHIFT);

// Members that are known to be visible and have not been listed yet.
let runFirst = 0;
let runEnd = 0;

/**
 * Appends the visible slots of a batch that has a tree: the same ones as testing each would.
 * @param draws Takes long runs, which are drawn from the batch's own table. Without it all are appended.
 */
export function walkTree(
  large: LargeBatch,
  planes: Float64Array,
  instances: FrameStream<Uint32Array>,
  draws: DrawList | null,
): void {
  visit(large, planes, instances, draws, (large.tree as SphereTree).levels.length - 1, 0);
  endRun(large, instances, draws);
}

function visit(
  large: LargeBatch,
  planes: Float64Array,
  instances: FrameStream<Uint32Array>,
  draws: DrawList | null,
  level: number,
  node: number,
): void {
  const { batch } = large;
  const shift = LEAF_SHIFT + level * BRANCH_SHIFT;
  const first = node << shift;
  if (first >= batch.count) return;
  const place = classifyBox(planes, (large.tree as SphereTree).levels[level], node * BOX_LENGTH);
  if (place === OUTSIDE) return;
  const end = Math.min(batch.count, (node + 1) << shift);
  if (place === INSIDE) {
    if (first !== runEnd) {
      endRun(large, instances, draws);
      runFirst = first;
    }
    runEnd = end;
  } else if (level === 0) {
    listLeaf(large, planes, first, end, instances);
  } else {
    for (let child = node << BRANCH_SHIFT; child < (node + 1) << BRANCH_SHIFT; child++) {
      visit(large, planes, instances, draws, level - 1, child);
    }
  }
}

/** A tree keeps its members' spheres fresh. They lie far apart, and a loop without tests fetches them side by side. */
function listLeaf(
  { scene, batch }: LargeBatch,
  planes: Float64Array,
  first: number,
  end: number,
  instances: FrameStream<Uint32Array>,
): void {
  const { spheres } = scene;
  const { slots } = batch;
  for (let member = first, to = 0; member < end; member++, to += SPHERE_LENGTH) {
    const from = slots[member] * SPHERE_LENGTH;
    leafSpheres[to] = spheres[from];
    leafSpheres[to + 1] = spheres[from + 1];
    leafSpheres[to + 2] = spheres[from + 2];
    leafSpheres[to + 3] = spheres[from + 3];
  }
  const visible = instances.reserve(end - first);
  for (let member = first, at = 0; member < end; member++, at += SPHERE_LENGTH) {
    if (touchesSphere(planes, leafSpheres, at)) visible[instances.length++] = slots[member];
  }
}

function endRun({ batch, slotTable }: LargeBatch, instances: FrameStream<Uint32Array>, draws: DrawList | null): void {
  const count = runEnd - runFirst;
  if (draws !== null && count >= SHORTEST_DIRECT_RUN) {
    draws.add(batch, runFirst, count, slotTable.buffer);
  } else {
    const { slots } = batch;
    const visible = instances.reserve(count);
    const shift = instances.length - runFirst;
    for (let member = runFirst; member < runEnd; member++) visible[shift + member] = slots[member];
    instances.length += count;
  }
  runFirst = runEnd = 0;
}

const OUTSIDE = 0;
const STRADDLING = 1;
const INSIDE = 2;

/** Where the box at `boxes[at]`, its lowest corner and then its highest, lies against a frustum's planes. */
function classifyBox(planes: Float64Array, boxes: Float64Array, at: number): number {
  let result = INSIDE;
  for (let plane = 0; plane < planes.length; plane += 4) {
    let least = planes[plane + 3];
    let most = least;
    for (let axis = 0; axis < 3; axis++) {
      const fromLow = planes[plane + axis] * boxes[at + axis];
      const fromHigh = planes[plane + axis] * boxes[at + 3 + axis];
      least += Math.min(fromLow, fromHigh);
      most += Math.max(fromLow, fromHigh);
    }
    if (most < 0) return OUTSIDE;
    if (!(least >= 0)) result = STRADDLING;
  }
  return result;
}
