// A body as the options that make it again, for files and editors.
import { writeSineCosine } from '@tickwork/scene/internal';
import type { CharacterState } from '../character/character-state.js';
import { createGeometry, type Geometry } from '../colliders/geometry.js';
import { scalePart } from '../colliders/scale-part.js';
import type { Space } from '../space.js';
import type { Simulation } from '../world/simulation.js';
import { readVelocity } from './body-actions.js';
import { DEFAULT_SETTINGS, SETTING_NAMES } from './body-settings.js';
import type { BodyRecord } from './records.js';

type Options = Record<string, unknown>;
type Part = Geometry['parts'][number];

/** Drops what equals its default. */
export function withoutDefaults(options: Options, defaults: Options): Options {
  const isNews = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(defaults[name]);
  return Object.fromEntries(Object.entries(options).filter(isNews));
}

/** Rounds away what working a number out again adds to it, which is far less than the solver's 32 bits can tell. */
const tidy = (value: number): number => Number(value.toFixed(9)) + 0;

function describePart(space: Space, part: Part): Options {
  const { dimensions, shapes } = space;
  // A shape has no scale of its own, so one that was fitted to a scaled mesh is given that size.
  const { shape, pose } = scalePart(space, part, [1, 1, 1]);
  const [, , z, w] = pose.rotation;
  const placement = {
    position: Array.from(pose.position, tidy).slice(0, dimensions),
    rotation: dimensions === 2 ? tidy(2 * Math.atan2(z, w)) : Array.from(pose.rotation, tidy),
  };
  const copy = (value: unknown): unknown =>
    typeof value === 'number' ? tidy(value) : ArrayBuffer.isView(value) ? (value as Float32Array).slice() : value;
  return {
    type: shape.type,
    ...Object.fromEntries(shapes.fields[shape.type].map((name) => [name, copy(Reflect.get(shape, name))])),
    ...withoutDefaults(
      placement,
      dimensions === 2 ? { position: [0, 0], rotation: 0 } : { position: [0, 0, 0], rotation: [0, 0, 0, 1] },
    ),
  };
}

/** A fit, if that still gives the same shape. What the node draws may have changed since. */
function describeCollider(simulation: Simulation, { node, state }: BodyRecord): unknown {
  const { fit, parts } = state.geometry;
  try {
    const again = fit && createGeometry('body.getOptions', simulation, node, state.settings, fit);
    if (again && JSON.stringify(again.parts) === JSON.stringify(parts)) return fit;
  } catch {
    // There is nothing left to fit it to.
  }
  const shapes = parts.map((part) => describePart(simulation.space, part));
  return shapes.length === 1 ? shapes[0] : { type: 'compound', shapes };
}

/** The angle with the fewest digits that gives a character this limit. */
function slopeOf({ leastNormalY }: CharacterState): number | undefined {
  const gives = (angle: number): boolean => {
    const sineCosine = Float64Array.of(angle, 0);
    writeSineCosine(sineCosine, 0);
    return sineCosine[1] - 1e-3 === leastNormalY;
  };
  if (gives((50 * Math.PI) / 180)) return undefined;
  const angle = Math.acos(Math.min(1, leastNormalY + 1e-3));
  return Array.from({ length: 17 }, (_, digits) => Number(angle.toPrecision(digits + 1))).find(gives) ?? angle;
}

function describeCharacter(
  { dimensions, unit, up }: Space,
  { shape, matrix }: Part,
  character: CharacterState,
): Options {
  const {
    type,
    radius,
    width = 2 * radius,
    height,
  } = shape as { type: string } & Record<'radius' | 'width' | 'height', number>;
  const { stepHeight, snapDistance, pushForce, oneWayMask, isTopDown: topDown } = character;
  return withoutDefaults(
    {
      ...(dimensions === 2 ? { shape: type, width, height, oneWayMask, topDown } : { radius, height }),
      offset: matrix[13] * up + 0,
      maxSlope: slopeOf(character),
      stepHeight,
      snapDistance,
      pushForce,
    },
    {
      ...{ shape: 'box', width: height / 2, radius: height / 4, offset: 0, oneWayMask: 0, topDown: false },
      ...{ stepHeight: 0.35 * unit, snapDistance: 0.35 * unit, pushForce: 500 * unit },
    },
  );
}

export function describeBody(simulation: Simulation, record: BodyRecord): Options {
  const { space } = simulation;
  const { settings, character, geometry } = record.state;
  const own = Object.fromEntries(SETTING_NAMES.map((name) => [name, settings[name]]));
  const changed = withoutDefaults(own, { ...DEFAULT_SETTINGS, type: character ? 'kinematic' : 'dynamic' });
  if (character) return { ...describeCharacter(space, geometry.parts[0], character), ...changed };

  // A kinematic body that follows its node has a velocity too, but only as a result.
  const isLaunched = record.movesItself || !record.isPresent;
  const speeds = Array.from(readVelocity(simulation, record), (speed) => (isLaunched ? Math.fround(speed) + 0 : 0));
  const isFlat = space.dimensions === 2;
  const motion = { velocity: speeds.slice(0, space.dimensions), angularVelocity: isFlat ? speeds[5] : speeds.slice(3) };
  const still = { velocity: isFlat ? [0, 0] : [0, 0, 0], angularVelocity: isFlat ? 0 : [0, 0, 0] };
  const collider = describeCollider(simulation, record);
  return { ...changed, ...(collider === 'auto' ? {} : { collider }), ...withoutDefaults(motion, still) };
}
