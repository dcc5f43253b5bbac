// The gear train. Every wheel's place, phase and speed follow from the one that drives it, so the teeth stay in mesh.
import { advance, circle, type Point, polar, sector, TURN, times } from '../toolkit/outline.js';
import type { Part, Piece } from '../toolkit/part.js';
import { extrude, lathe, lift, place, type Solid, sphere, type Vector } from '../toolkit/solids.js';
import { BRASS, COPPER, METAL, RUBY, STEEL } from './finishes.js';

/** A wheel's diameter for each tooth. */
const MODULE = 0.023;
const THICKNESS = 0.042;
const LOWER = 0.075;
const UPPER = 0.165;

interface Wheel {
  readonly teeth: number;
  readonly centre: Point;
  readonly height: number;
  readonly angle: number;
  readonly spin: number;
  readonly tint: Vector;
}

/** A wheel around Y with a tooth along +X, crossed out with spokes if it is large enough. */
export function gear(teeth: number, module: number, thickness: number): Solid {
  const pitch = (teeth * module) / 2;
  const [root, tip] = [pitch - 1.1 * module, pitch + 0.9 * module];
  const flanks: Point[] = [
    [root, -0.3],
    [tip, -0.14],
    [tip, 0.14],
    [root, 0.3],
  ];
  const outline = times(teeth, (tooth) =>
    flanks.map(([radius, offset]) => polar(radius, ((tooth + offset) / teeth) * TURN)),
  ).flat();
  const spokes = teeth < 20 ? 0 : teeth < 30 ? 5 : 6;
  const windows = times(spokes, (spoke) =>
    sector(root * 0.32, root - 1.8 * module, (spoke / spokes) * TURN, ((spoke + 1) / spokes) * TURN, module * 0.8),
  );
  const drillings = times(teeth >= 14 && !spokes ? 5 : 0, (hole) =>
    circle(root * 0.17, 12, polar(root * 0.64, (hole / 5) * TURN)),
  );
  return extrude([outline, ...windows, ...drillings], 0, thickness, module / 4);
}

/** A wheel that `driver` turns, lying in `direction` from it. */
function driven(driver: Wheel, teeth: number, direction: number, tint: Vector): Wheel {
  const ratio = driver.teeth / teeth;
  return {
    teeth,
    centre: advance(driver.centre, polar(1, direction), ((driver.teeth + teeth) * MODULE) / 2),
    height: driver.height,
    // When a tooth of the driver points this way, a gap must point back.
    angle: direction + Math.PI + Math.PI / teeth + (direction - driver.angle) * ratio,
    spin: -driver.spin * ratio,
    tint,
  };
}

function wheelPart({ teeth, centre, height, angle, spin, tint }: Wheel): Part {
  const top = height + THICKNESS;
  // biome-ignore format: one profile to a line
  const arbor: Point[] = [[0.055, 0], [0.055, 0.018], [0.022, 0.026], [0.022, top], [0.052, top], [0.052, top + 0.014], [0.034, top + 0.016], [0.034, top + 0.03], [0, top + 0.03]];
  const pieces: Piece[] = [
    [place(gear(teeth, MODULE, THICKNESS), [0, height, 0]), METAL, tint],
    [lathe(arbor, 16), METAL, tint === STEEL ? BRASS : STEEL],
    [place(sphere(0.022, 12), [0, top + 0.026, 0]), RUBY],
  ];
  return { name: `Wheel of ${teeth}`, position: lift(centre, 0), angle, spin, pieces };
}

export function gearTrain(): Part {
  const great: Wheel = { teeth: 38, centre: [0, 0], height: LOWER, angle: 0, spin: 0.12, tint: BRASS };
  const branches = times(3, (branch) => {
    const direction = 0.35 + (branch / 3) * TURN;
    const pinion = driven(great, 12, direction, STEEL);
    const rider: Wheel = { ...pinion, teeth: [26, 30, 24][branch], height: UPPER, tint: branch === 1 ? BRASS : COPPER };
    const outer = driven(pinion, [26, 22, 28][branch], direction + 1.0, branch === 1 ? COPPER : BRASS);
    const idler = driven(rider, [14, 11, 16][branch], direction - 1.0, branch === 1 ? STEEL : BRASS);
    return [pinion, rider, outer, idler];
  });
  return { name: 'Gear train', children: [great, ...branches.flat()].map(wheelPart) };
}
