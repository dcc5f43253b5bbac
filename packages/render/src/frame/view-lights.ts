import type { FrameRows, Light } from '@tickwork/scene';
import {
  $isAmbient,
  $writeRows,
  ABSURD_SIZE,
  LIGHT_DIRECTION,
  LIGHT_KIND,
  LIGHT_LENGTH,
  LIGHT_POSITION,
  LightKind,
  lowestSlot,
  nextWord,
  WORLD_LENGTH,
} from '@tickwork/scene/internal';
import type { ResidentScene } from '../batching/resident-scene.js';
import { ROW_LENGTH } from '../buffers/table.js';
import type { ViewCamera } from './view-camera.js';

const own = /* @__PURE__ */ new Float32Array(LIGHT_LENGTH);

/** Appends the rows of the lights that share a layer with a view, lists their slots, and returns their number. */
export function appendLights(
  rows: FrameRows,
  scene: ResidentScene,
  camera: ViewCamera,
  slots: number[],
  headerRow: number,
): number {
  const { lightSlots } = scene;
  const { world } = scene;
  const { nodes } = scene.store;
  const { layers, origin } = camera.eye;
  let count = 0;
  for (let word = nextWord(lightSlots, 0); word < lightSlots.length; word = nextWord(lightSlots, word + 1)) {
    for (let bits = lightSlots[word]; bits !== 0; bits &= bits - 1) {
      const slot = lowestSlot(word, bits);
      const light = nodes[slot] as Light;
      if ((light.layers & layers) === 0) continue;
      light[$writeRows](own.fill(0), 0);
      const kind = own[LIGHT_KIND];
      const at = slot * WORLD_LENGTH;
      const backLength = Math.sqrt(world[at + 2] ** 2 + world[at + 6] ** 2 + world[at + 10] ** 2);
      for (let axis = 0; axis < 3 && !light[$isAmbient]; axis++) {
        if (kind !== LightKind.directional) own[LIGHT_POSITION + axis] = world[at + axis * 4 + 3] - origin[axis];
        if (kind !== LightKind.point) own[LIGHT_DIRECTION + axis] = -world[at + axis * 4 + 2] / backLength;
      }
      if (!isSane(own)) continue;
      if (light[$isAmbient]) {
        light[$writeRows](rows.data, headerRow * ROW_LENGTH);
        continue;
      }
      slots[count++] = slot;
      const to = rows.append(LIGHT_LENGTH / ROW_LENGTH) * ROW_LENGTH;
      rows.data.set(own, to);
    }
  }
  return count;
}

/** One light with an absurd number, or with no direction, would turn every pixel that sums it into NaN. */
function isSane(values: Float32Array): boolean {
  for (let index = 0; index < values.length; index++) if (!(Math.abs(values[index]) < ABSURD_SIZE)) return false;
  return true;
}
