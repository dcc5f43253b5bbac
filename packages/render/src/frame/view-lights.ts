import type { Light } from '@tickwork/scene';
import { LIGHT_DIRECTION, LIGHT_LENGTH, LIGHT_POSITION, lowestSlot, WORLD_LENGTH } from '@tickwork/scene/internal';
import type { ResidentScene } from '../batching/resident-scene.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { ViewCamera } from './view-camera.js';

/** Appends the rows of the lights that share a layer with a view. */
export function appendLights(lights: FrameStream<Float32Array>, scene: ResidentScene, camera: ViewCamera): void {
  const { lightSlots, layers } = scene;
  const { world, nodes } = scene.store;
  for (let word = 0; word < lightSlots.length; word++) {
    for (let bits = lightSlots[word]; bits !== 0; bits &= bits - 1) {
      const slot = lowestSlot(word, bits);
      if ((layers[slot] & camera.layers) === 0) continue;
      const rows = lights.reserve(LIGHT_LENGTH);
      const to = lights.length;
      lights.length += LIGHT_LENGTH;
      rows.fill(0, to, to + LIGHT_LENGTH);
      (nodes[slot] as Light).writeRows(rows, to);

      const at = slot * WORLD_LENGTH;
      const backLength = Math.sqrt(world[at + 2] ** 2 + world[at + 6] ** 2 + world[at + 10] ** 2) || 1;
      for (let axis = 0; axis < 3; axis++) {
        rows[to + LIGHT_POSITION + axis] = world[at + axis * 4 + 3] - camera.origin[axis];
        rows[to + LIGHT_DIRECTION + axis] = -world[at + axis * 4 + 2] / backLength;
      }
    }
  }
}
