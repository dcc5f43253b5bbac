import type { JointData } from '@dimforge/rapier3d-deterministic-compat';
import type { JointDescription } from '@tickwork/physics-core/internal';
import { toRotation, toVector } from './convert.js';
import type { Rapier } from './load-rapier.js';

const X_AXIS = { x: 1, y: 0, z: 0 };

export function createJointData({ JointData }: Rapier, description: JointDescription): JointData {
  const first = toVector(description.otherAnchor);
  const second = toVector(description.anchor);
  switch (description.type) {
    case 'fixed':
      return JointData.fixed(first, toRotation(description.otherAxes), second, toRotation(description.axes));
    case 'revolute':
      return JointData.revolute(first, second, X_AXIS);
    case 'prismatic':
      return JointData.prismatic(first, second, X_AXIS);
    case 'spherical':
      return JointData.spherical(first, second);
    case 'rope':
      return JointData.rope(description.length, first, second);
    case 'spring':
      return JointData.spring(description.length, description.stiffness, description.damping, first, second);
  }
}
