import { polar, TURN, times } from '../toolkit/outline.js';
import { smoothstep } from '../toolkit/paint.js';
import { disc, lathe, lift, place, type Solid, sphere, stitch, type Vector } from '../toolkit/solids.js';
import { BONES, boneIndex, SIDES } from './skeleton.js';

/** A solid that follows a bone. */
export interface BodyPiece {
  readonly solid: Solid;
  readonly bone: string;
  /** Linear. */
  readonly color: Vector;
  /** A second bone, and how much a vertex at a height follows it instead. */
  readonly bend?: { readonly bone: string; shareAt(height: number): number };
}

const WHITE: Vector = [1, 1, 1];
const RUBBER: Vector = [0.03, 0.035, 0.05];
const BRASS: Vector = [0.9, 0.6, 0.18];

/** A piece whose solid is placed from its bone. */
function attach(bone: string, solid: Solid, color: Vector, offset: Vector = [0, 0, 0], degrees?: Vector): BodyPiece {
  return { bone, color, solid: place(place(solid, offset, degrees), BONES[boneIndex(bone)].position) };
}

/** An open tube that hangs from the origin. */
function tube(radius: number, length: number, rows: number): Solid {
  return stitch(
    times(rows + 1, (row) =>
      times(7, (column) => ({
        position: lift(polar(radius, (column / 6) * TURN), (row / rows - 1) * length),
        normal: lift(polar(1, (column / 6) * TURN), 0),
        uv: [0, 0],
      })),
    ),
  );
}

/** A hose that bends smoothly at a joint. */
function limb(upper: string, lower: string, radius: number): BodyPiece {
  const joint = BONES[boneIndex(lower)].position[1];
  const shareAt = (height: number): number => 1 - smoothstep(joint - 0.14, joint + 0.14, height);
  return { ...attach(upper, tube(radius, 0.48, 5), RUBBER), bend: { bone: lower, shareAt } };
}

function drum(bottomRadius: number, topRadius: number, height: number, segments: number): Solid {
  // biome-ignore format: one profile to a line
  return lathe([[0, 0], [bottomRadius, 0], [topRadius, height], [0, height]], segments, topRadius / 4);
}

/** What takes the colour of a variant. */
export const SHELL: readonly BodyPiece[] = [
  attach('chest', drum(0.2, 0.26, 0.5, 10), WHITE, [0, -0.1, 0]),
  attach('head', sphere(0.25, 12), WHITE, [0, 0.2, 0]),
  ...SIDES.flatMap(([side]) => [
    attach(`elbow.${side}`, sphere(0.075, 6), WHITE, [0, -0.26, 0]),
    attach(`foot.${side}`, sphere(0.085, 6), WHITE, [0, 0, 0.04], [90, 0, 0]),
  ]),
];

/** The rest. */
export const TRIM: readonly BodyPiece[] = [
  attach('head', tube(0.012, 0.16, 1), RUBBER, [0, 0.58, 0]),
  attach('head', sphere(0.04, 6), BRASS, [0, 0.6, 0]),
  attach('chest', disc(0.09, 1, 10), [0.9, 0.85, 0.7], [0, 0.2, 0.245], [97, 0, 0]),
  attach('key', tube(0.02, 0.2, 1), BRASS, [0, 0, 0.05], [90, 0, 0]),
  ...SIDES.flatMap(([side, sign]) => [
    attach('head', sphere(0.085, 8), WHITE, [sign * 0.1, 0.23, 0.18], [90, 0, 0]),
    attach('head', disc(0.04, 1, 8), RUBBER, [sign * 0.1, 0.23, 0.267], [90, 0, 0]),
    attach('key', sphere(0.07, 4), BRASS, [sign * 0.07, 0, -0.17]),
    limb(`shoulder.${side}`, `elbow.${side}`, 0.04),
    limb(`thigh.${side}`, `knee.${side}`, 0.05),
  ]),
];
