import type { Vector } from '../toolkit/solids.js';
import { SIDES } from './skeleton.js';

export interface Pose {
  /** How far the hips are above their rest. */
  readonly rise: number;
  /** Degrees about X, then Y, then Z, by bone. */
  readonly turns: Readonly<Record<string, Vector>>;
}

export interface Clip {
  readonly name: string;
  readonly duration: number;
  /** `phase` goes once round a circle. */
  poseAt(phase: number): Pose;
}

const { sin, cos, abs, max, PI } = Math;
const LEG_LENGTH = 0.47;

export function onBothSides(turnsOf: (sign: number) => Record<string, Vector>): Record<string, Vector> {
  return Object.fromEntries(
    SIDES.flatMap(([side, sign]) => Object.entries(turnsOf(sign)).map(([bone, turn]) => [`${bone}.${side}`, turn])),
  );
}

/** Adds bent knees to a pose, and lowers the hips so that the feet stay on the ground. */
export function crouch(degrees: number, turns: Pose['turns'], jump = 0): Pose {
  const legs = onBothSides(() => ({ thigh: [-degrees, 0, 0], knee: [2 * degrees, 0, 0], foot: [-degrees, 0, 0] }));
  return { rise: jump - LEG_LENGTH * (1 - cos((degrees * PI) / 180)), turns: { ...legs, ...turns } };
}

export const CLIPS: readonly Clip[] = [
  {
    name: 'Wave',
    duration: 1.6,
    poseAt: (phase) =>
      crouch(10 + 4 * sin(phase), {
        chest: [0, 0, -6],
        head: [-6, 0, 8 * sin(phase)],
        'shoulder.left': [0, 0, 20],
        'shoulder.right': [0, 0, -115 + 8 * sin(3 * phase)],
        'elbow.right': [0, 0, -40 + 30 * sin(3 * phase)],
      }),
  },
  {
    name: 'March',
    duration: 1,
    poseAt: (phase) => ({
      rise: 0,
      turns: {
        chest: [4, 10 * sin(phase), 0],
        head: [0, -8 * sin(phase), 0],
        ...onBothSides((sign) => ({
          shoulder: [50 * sign * sin(phase), 0, 14 * sign],
          elbow: [-45, 0, 0],
          thigh: [-70 * max(0, sign * sin(phase)), 0, 0],
          knee: [85 * max(0, sign * sin(phase)), 0, 0],
        })),
      },
    }),
  },
  {
    name: 'Dance',
    duration: 1.2,
    poseAt: (phase) =>
      crouch(12 + 24 * abs(sin(phase)), {
        chest: [0, 25 * sin(phase), 12 * sin(phase)],
        head: [10 * cos(2 * phase), 0, -14 * sin(phase)],
        ...onBothSides((sign) => ({ shoulder: [0, 0, 85 * sign], elbow: [0, 0, 75 * sin(phase)] })),
      }),
  },
  {
    name: 'Cheer',
    duration: 1,
    poseAt: (phase) =>
      crouch(
        45 * max(0, -sin(phase)),
        {
          head: [-14 * sin(phase), 0, 0],
          ...onBothSides((sign) => ({ shoulder: [0, 0, sign * (100 + 35 * sin(phase))], elbow: [0, 0, 25 * sign] })),
        },
        0.35 * max(0, sin(phase)),
      ),
  },
];
