import type { JointData } from '@dimforge/rapier2d-deterministic-compat';
import type { JointDescription } from '@tickwork/physics-core/internal';
import { toVector } from './convert.js';
import type { Rapier } from './load-rapier.js';

const X_AXIS = { x: 1, y: 0 };

export function createJointData({ JointData }: Rapier, description: JointDescription): JointData {
  const { type, length, stiffness, damping } = description;
  const anchors = [toVector(description.otherAnchor), toVector(description.anchor)] as const;
  if (type === 'fixed') return JointData.fixed(anchors[0], 0, anchors[1], 0);
  if (type === 'prismatic') return JointData.prismatic(...anchors, X_AXIS);
  if (type === 'rope') return JointData.rope(length, ...anchors);
  return type === 'spring' ? JointData.spring(length, stiffness, damping, ...anchors) : JointData.revolute(...anchors);
}
