import { CLIPS, type Clip, crouch, onBothSides } from './clips.js';
import makeRobot from './index.js';

const { sin, cos, abs, max } = Math;

const MOVES: readonly Clip[] = [
  {
    name: 'Idle',
    duration: 2.4,
    poseAt: (phase) =>
      crouch(11 + 4 * sin(2 * phase), {
        chest: [2, 4 * sin(phase), 0],
        head: [-4, 16 * sin(phase), 0],
        ...onBothSides((sign) => ({ shoulder: [0, 0, sign * (17 + 3 * sin(2 * phase))], elbow: [-20, 0, 0] })),
      }),
  },
  {
    name: 'Run',
    duration: 0.5,
    poseAt: (phase) => ({
      rise: 0.09 * abs(sin(phase)) - 0.04,
      turns: {
        chest: [14, 14 * sin(phase), 0],
        head: [-10, -12 * sin(phase), 0],
        ...onBothSides((sign) => ({
          shoulder: [60 * sign * sin(phase), 0, 20 * sign],
          elbow: [-70, 0, 0],
          thigh: [-12 - 52 * sign * sin(phase), 0, 0],
          knee: [20 + 75 * max(0, sign * cos(phase + 0.5)), 0, 0],
        })),
      },
    }),
  },
  {
    name: 'Jump',
    duration: 0.4,
    poseAt: () => ({
      rise: 0,
      turns: {
        chest: [-4, 0, 0],
        head: [-14, 0, 0],
        ...onBothSides((sign) => ({
          shoulder: [0, 0, sign * 90 - 55],
          elbow: [-25, 0, 0],
          thigh: [-25 - 45 * sign, 0, 0],
          knee: [55 + 30 * sign, 0, 0],
        })),
      },
    }),
  },
  {
    name: 'Fall',
    duration: 0.45,
    poseAt: (phase) => ({
      rise: 0,
      turns: {
        chest: [6, 0, 0],
        head: [14, 0, 0],
        ...onBothSides((sign) => ({
          shoulder: [0, 0, sign * (105 + 18 * sin(phase))],
          elbow: [0, 0, sign * 25 * cos(phase)],
          thigh: [-22 + 18 * sign * sin(phase), 0, 10 * sign],
          knee: [38, 0, 0],
        })),
      },
    }),
  },
];

/** The robot with the platformer's clips, as a .glb file. */
export default function makeHero(): Promise<Uint8Array> {
  return makeRobot([...MOVES, ...CLIPS.filter(({ name }) => name === 'Cheer')]);
}
