import type { Vector } from '../toolkit/solids.js';

export interface Bone {
  readonly name: string;
  readonly parent: string | null;
  /** In the model's space. At rest no bone is turned, the limbs hang down, and the robot faces +Z. */
  readonly position: Vector;
}

/** Each side's suffix, and the sign of its X. */
export const SIDES = [
  ['left', 1],
  ['right', -1],
] as const;

/** Parents come first. */
export const BONES: readonly Bone[] = [
  { name: 'hips', parent: null, position: [0, 0.55, 0] },
  { name: 'chest', parent: 'hips', position: [0, 0.62, 0] },
  { name: 'head', parent: 'chest', position: [0, 1.05, 0] },
  { name: 'key', parent: 'chest', position: [0, 0.8, -0.25] },
  ...SIDES.flatMap(([side, sign]): Bone[] => [
    { name: `shoulder.${side}`, parent: 'chest', position: [sign * 0.27, 0.95, 0] },
    { name: `elbow.${side}`, parent: `shoulder.${side}`, position: [sign * 0.27, 0.71, 0] },
    { name: `thigh.${side}`, parent: 'hips', position: [sign * 0.12, 0.55, 0] },
    { name: `knee.${side}`, parent: `thigh.${side}`, position: [sign * 0.12, 0.31, 0] },
    { name: `foot.${side}`, parent: `knee.${side}`, position: [sign * 0.12, 0.08, 0] },
  ]),
];

export function boneIndex(name: string): number {
  return BONES.findIndex((bone) => bone.name === name);
}
