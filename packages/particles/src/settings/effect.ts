// Checks settings, and turns them into the rows that the shader reads and the few numbers that the CPU needs.
import {
  refuseArgument,
  requireAtLeast,
  requireBetween,
  requireInteger,
  requireOneOf,
  requireOptions,
} from '@tickwork/core';
import type { ChoiceProperty } from '@tickwork/scene';
import { CURVE_ROWS, readColor, sampleCurves } from './curves.js';
import { CALL, readRange, readVector } from './read-values.js';
import type { EmitterShape, ParticleBurst, ParticleFlipBook, ParticleSettings } from './settings.js';
import { SETTINGS } from './settings.js';

const SETTING_ROWS = 10;
const PALETTE_ROWS = 16;
/** In the order of the shader's numbers for them. */
const SHAPE_TYPES = ['point', 'sphere', 'circle', 'box'];

/** How many rows an effect takes at the start of an emitter's table. effect.wgsl has the same layout. */
export const EFFECT_ROWS: number = SETTING_ROWS + PALETTE_ROWS + CURVE_ROWS;

/** Under half of the period of the shader's clock, so that no age is ambiguous. */
const LONGEST_LIFETIME = 500;
const SHORTEST_TIME = 0.001;
/** The settings, a curve, a key and its colour. */
const SETTINGS_DEPTH = 4;

/** Settings that have been checked. It never changes, so clones share it. */
export interface Effect {
  readonly settings: Readonly<ParticleSettings>;
  /** Repeated from the settings, whose shape varies so much that reading a number from them allocates. */
  readonly duration: number;
  readonly ratePerDistance: number;
  readonly inheritVelocity: number;
  readonly rows: Float32Array;
  /** In order of time. */
  readonly bursts: readonly Required<ParticleBurst>[];
  readonly form: number;
  readonly longestLife: number;
  /** How far any part of a particle can get from its place of birth without forces, at a scale of 1. */
  readonly reach: number;
  /** How far gravity and wind take it in the longest life. */
  readonly drift: Float64Array;
  /** How far a unit of inherited speed takes it. */
  readonly coasting: number;
}

export function createEffect(settings: ParticleSettings): Effect {
  for (const [name, each] of Object.entries(SETTINGS)) each.check(settings[name as keyof ParticleSettings]);
  if (settings.loop) requireBetween(CALL, 'duration', settings.duration, SHORTEST_TIME, Infinity);
  const shape = readShape(settings.shape);
  const speed = readRange('speed', settings.speed);
  const lifetime = readRange('lifetime', settings.lifetime, SHORTEST_TIME, LONGEST_LIFETIME);
  const size = readRange('size', settings.size, 0);
  const { drag } = settings;
  const wind = readVector('wind', settings.wind);
  const acceleration = readVector('gravity', settings.gravity).map((pull, axis) => pull + wind[axis] * drag);
  const curves = sampleCurves(settings);
  const palette = readPalette(settings.palette);

  const rows = new Float32Array(EFFECT_ROWS * 4);
  const settingRows = [
    [shape.type, shape.radius, shape.innerRadius, Number(settings.flat)],
    [...shape.size, settings.spread],
    [...readDirection(settings), settings.swirl],
    [...speed, ...lifetime],
    [...size, settings.aspect, settings.stretch],
    [...readRange('angle', settings.angle), ...readRange('spin', settings.spin)],
    [...acceleration, drag],
    [settings.turbulence, settings.turbulenceFrequency, placeOf('facing', settings), settings.pixelSize],
    readFlipBook(settings.flipBook ?? { columns: 1 }),
    [Number(settings.flipBook?.randomStart ?? false), palette.length, 0, 0],
  ];
  rows.set([...settingRows, ...palette].flat());
  rows.set(curves.rows, (SETTING_ROWS + PALETTE_ROWS) * 4);

  const longestLife = lifetime[1];
  const { travel, fall } = resist(drag, longestLife);
  const fastest = Math.max(-speed[0], speed[1]);
  const path = Math.max(shape.radius, Math.hypot(...shape.size) / 2) + fastest * travel;
  const wander = 2 * Math.sqrt(3) * settings.turbulence;
  const topSpeed =
    fastest +
    Math.hypot(...acceleration) * travel +
    Math.abs(settings.swirl) * path +
    wander * 2 * Math.PI * settings.turbulenceFrequency;
  const corner = ((size[1] * curves.greatestSize + settings.pixelSize) * Math.hypot(1, settings.aspect)) / 2;
  return {
    settings: snapshot(settings, SETTINGS_DEPTH),
    duration: settings.duration,
    ratePerDistance: settings.ratePerDistance,
    inheritVelocity: settings.inheritVelocity,
    rows,
    bursts: readBursts(settings),
    form: placeOf('form', settings),
    longestLife,
    reach: path + wander + corner + (topSpeed * settings.stretch) / 2 + settings.pixelSize * 2,
    drift: Float64Array.from(acceleration, (pull) => pull * fall),
    coasting: travel + settings.stretch / 2,
  };
}

/** The shader's number for a choice is its place in the schema's list. */
function placeOf(name: 'facing' | 'form', settings: ParticleSettings): number {
  return (SETTINGS[name] as ChoiceProperty<string>).choices.indexOf(settings[name]);
}

/** A frozen copy of plain data. The next change reads it again, when the caller may have reused its vectors. */
function snapshot<Value>(value: Value, depth: number): Value {
  if (typeof value !== 'object' || value === null || depth === 0) return value;
  if (ArrayBuffer.isView(value)) return (value as unknown as Float32Array).slice() as Value;
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = Array.isArray(value)
    ? value.map((item) => snapshot(item, depth - 1))
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item, depth - 1)]));
  return Object.freeze(copy) as Value;
}

/** How far a unit of speed and a unit of acceleration go against drag, as in motion.wgsl. */
function resist(drag: number, seconds: number): { travel: number; fall: number } {
  if (drag * seconds < 1e-4) return { travel: seconds, fall: (seconds * seconds) / 2 };
  const travel = -Math.expm1(-drag * seconds) / drag;
  return { travel, fall: (seconds - travel) / drag };
}

function readShape(shape: EmitterShape): { type: number; radius: number; innerRadius: number; size: number[] } {
  const type = SHAPE_TYPES.indexOf(requireOneOf(CALL, 'shape.type', shape?.type, SHAPE_TYPES));
  const point = { type, radius: 0, innerRadius: 0, size: [0, 0, 0] };
  if (shape.type === 'point') return point;
  if (shape.type === 'box') {
    requireOptions(`${CALL} shape`, shape, ['type', 'width', 'height', 'depth']);
    const { width, height, depth = 0 } = shape;
    const size = Object.entries({ width, height, depth }).map(([name, side]) =>
      requireAtLeast(CALL, `shape.${name}`, side, 0),
    );
    return { ...point, size };
  }
  requireOptions(`${CALL} shape`, shape, ['type', 'radius', 'innerRadius']);
  const radius = requireAtLeast(CALL, 'shape.radius', shape.radius, 0);
  return {
    ...point,
    radius,
    innerRadius: requireBetween(CALL, 'shape.innerRadius', shape.innerRadius ?? 0, 0, radius),
  };
}

/** Of length 1, or zero for outward. */
function readDirection({ direction, flat }: ParticleSettings): number[] {
  if (direction === 'outward') return [0, 0, 0];
  const vector = readVector('direction', direction);
  if (flat) vector[2] = 0;
  const length = Math.hypot(...vector);
  if (length === 0)
    refuseArgument(CALL, 'direction', direction, `"outward", or a vector with a length${flat ? ' in x and y' : ''}`);
  return vector.map((coordinate) => coordinate / length);
}

function readPalette(palette: ParticleSettings['palette']): number[][] {
  const fits = Array.isArray(palette) && palette.length > 0 && palette.length <= PALETTE_ROWS;
  return fits
    ? palette.map(readColor)
    : refuseArgument(CALL, 'palette', palette, `a list of 1 to ${PALETTE_ROWS} colours`);
}

function readFlipBook(book: ParticleFlipBook): number[] {
  requireOptions(`${CALL} flipBook`, book, ['columns', 'rows', 'frameCount', 'framesPerSecond', 'randomStart']);
  requireOneOf(CALL, 'flipBook.randomStart', book.randomStart ?? false, [true, false]);
  const columns = requireInteger(CALL, 'flipBook.columns', book.columns, 1, 256);
  const rows = requireInteger(CALL, 'flipBook.rows', book.rows ?? 1, 1, 256);
  const frameCount = requireInteger(CALL, 'flipBook.frameCount', book.frameCount ?? columns * rows, 1, columns * rows);
  const speed =
    book.framesPerSecond === undefined ? -1 : requireAtLeast(CALL, 'flipBook.framesPerSecond', book.framesPerSecond, 0);
  return [columns, rows, frameCount, speed];
}

function readBursts({ bursts, duration }: ParticleSettings): Required<ParticleBurst>[] {
  if (!Array.isArray(bursts)) refuseArgument(CALL, 'bursts', bursts, 'a list of { count, time }');
  return bursts
    .map((burst: ParticleBurst) => {
      requireOptions(`${CALL} burst`, burst, ['count', 'time']);
      const time = requireBetween(
        CALL,
        "a burst's time",
        requireAtLeast(CALL, "a burst's time", burst.time ?? 0, 0),
        0,
        duration,
      );
      return { count: requireInteger(CALL, "a burst's count", burst.count, 0, 2 ** 32), time };
    })
    .sort((one, other) => one.time - other.time);
}
