import { $markMoved, $page, $slot } from '../keys.js';
import { TRS_LENGTH, TRS_POSITION, TRS_ROTATION } from '../math/trs.js';
import type { SceneNode } from './scene-node.js';

/** Sets a node's position and rotation in one write, so that no listener finds one without the other. */
export function setPose(node: SceneNode, position: Float64Array, rotation: Float64Array): void {
  const sum = position[0] + position[1] + position[2] + rotation[0] + rotation[1] + rotation[2] + rotation[3];
  if (!Number.isFinite(sum)) {
    // One of these throws, and says why.
    node.setPosition(position[0], position[1], position[2]);
    node.setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
  }
  const { local } = node[$page];
  const at = node[$slot] * TRS_LENGTH;
  for (let axis = 0; axis < 3; axis++) local[at + TRS_POSITION + axis] = position[axis];
  for (let part = 0; part < 4; part++) local[at + TRS_ROTATION + part] = rotation[part];
  node[$markMoved](TRS_POSITION);
}
