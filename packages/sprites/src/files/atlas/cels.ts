import type { JsonValue } from '@tickwork/assets';
import type { Rectangle, Texture } from '@tickwork/scene';
import { type Borders, type Pivot, SpriteFrame } from '../../frames/sprite-frame.js';
import { readFlag, readNumber, readString } from '../lenient.js';

/** A frame, and the seconds for which Aseprite shows it. */
export interface Cel {
  frame: SpriteFrame;
  duration: number;
}

/** Counts parts of an atlas against `limits.nodes`. */
export type Spend = (count: number, place: JsonValue) => void;

export function readCels(frames: JsonValue, texture: Texture, resolution: number): Cel[] {
  const entries = Array.isArray(frames.value)
    ? frames
        .items()
        .map((entry) => [readString(entry.get('filename')) || entry.name || `${entry.index}`, entry] as const)
    : frames.keys().map((name) => [name, frames.get(name)] as const);
  const placed = entries.filter(([, entry]) => entry.get('frame').exists);
  if (placed.length === 0) entries[0][1].get('frame').expected('where the frame is in the image');
  if (placed.length < entries.length) frames.warn('some have no `frame`, and are left out.');
  return placed.map(([name, entry]) => ({
    frame: readFrame(name, entry, texture, resolution),
    duration: readNumber(entry.get('duration'), 0) / 1000,
  }));
}

function readFrame(name: string, entry: JsonValue, texture: Texture, resolution: number): SpriteFrame {
  const region = readRectangle(entry.get('frame'));
  const kept = entry.get('spriteSourceSize');
  const whole = entry.get('sourceSize');
  const [keptWidth, keptHeight] = [readNumber(kept.get('w'), 0), readNumber(kept.get('h'), 0)];
  const isAseprite = entry.get('duration').exists;
  // Aseprite counts its inner padding as a part of the frame.
  const padding = (region.width - keptWidth) / 2;
  if (isAseprite && keptWidth > 0 && padding >= 1 && region.height - keptHeight === 2 * padding)
    Object.assign(region, { x: region.x + padding, y: region.y + padding, width: keptWidth, height: keptHeight });

  const isTrimmed = entry.get('trimmed').value !== false;
  const width = (isTrimmed && readNumber(whole.get('w'), 0)) || region.width || 1;
  const height = (isTrimmed && readNumber(whole.get('h'), 0)) || region.height || 1;
  // With Split Grid, Aseprite gives each cell's place in the sprite here.
  const isMoved = isTrimmed && !(isAseprite && keptWidth === width && keptHeight === height);
  const [x, y] = isMoved ? [readNumber(kept.get('x'), 0), readNumber(kept.get('y'), 0)] : [0, 0];
  const trim = { x, y, width, height };

  const point = entry.get('anchor').exists ? entry.get('anchor') : entry.get('pivot');
  const pivot: Pivot | undefined = point.exists ? [readNumber(point.get('x')), readNumber(point.get('y'))] : undefined;
  // PixiJS takes its `borders` as pixels at any resolution, while Phaser's are texels.
  const sides = entry.get('borders');
  const side = (key: string): number => readNumber(sides.get(key), 0);
  const borders = sides.exists
    ? { left: side('left'), top: side('top'), right: side('right'), bottom: side('bottom') }
    : bordersAround(entry.get('scale9Borders'), trim, resolution);
  const rotated = readFlag(entry.get('rotated'));
  return entry.attempt(() => new SpriteFrame(texture, { name, rotated, trim, pivot, borders, resolution, ...region }));
}

export function bordersAround(middle: JsonValue, whole: Rectangle, resolution: number): Borders | null {
  if (!middle.exists) return null;
  const { x, y, width, height } = readRectangle(middle);
  const [left, top, right, bottom] = [x, y, whole.width - x - width, whole.height - y - height].map(
    (texels) => Math.max(texels, 0) / resolution,
  );
  return { left, top, right, bottom };
}

export function readRectangle(place: JsonValue): Rectangle {
  const [x, y, width, height] = ['x', 'y', 'w', 'h'].map((key) => readNumber(place.get(key)));
  return { x, y, width, height };
}
