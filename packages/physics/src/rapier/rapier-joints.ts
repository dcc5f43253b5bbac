import type { JointData, World } from '@dimforge/rapier3d-deterministic-compat';
import type { JointDescription } from '../joints/joint-description.js';
import { toRotation, toVector } from './convert.js';
import type { Rapier } from './load-rapier.js';

const X_AXIS = { x: 1, y: 0, z: 0 };

function createJointData({ JointData }: Rapier, description: JointDescription): JointData {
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

/** Rapier's number for one of a joint's free axes. */
function axisOf({ JointAxis }: Rapier, { type }: JointDescription, axis: number): number {
  return (type === 'prismatic' ? JointAxis.LinX : JointAxis.AngX) + axis;
}

export function applyMotor(
  rapier: Rapier,
  world: World,
  handle: number,
  description: JointDescription,
  axis: number,
): void {
  const { raw } = world.impulseJoints;
  const rawAxis = axisOf(rapier, description, axis);
  const { position = 0, velocity = 0, stiffness = 0, damping = 0, maxForce = 0 } = description.motors[axis] ?? {};
  raw.jointConfigureMotor(handle, rawAxis, position, velocity, stiffness, damping);
  raw.jointSetMotorMaxForce(handle, rawAxis, maxForce);
}

/** Joins two bodies, and returns the handle. Limits and motors measure `body` relative to `other`. */
export function createJoint(
  rapier: Rapier,
  world: World,
  description: JointDescription,
  body: number,
  other: number,
): number {
  const joint = world.impulseJoints.createJoint(world.bodies, createJointData(rapier, description), other, body, true);
  joint.setFrameX1(toRotation(description.otherAxes));
  joint.setFrameX2(toRotation(description.axes));
  joint.setContactsEnabled(description.collide);
  description.limits.forEach((limits, axis) => {
    const rawAxis = axisOf(rapier, description, axis);
    if (limits) world.impulseJoints.raw.jointSetLimits(joint.handle, rawAxis, limits[0], limits[1]);
    if (description.motors[axis]) applyMotor(rapier, world, joint.handle, description, axis);
  });
  return joint.handle;
}
