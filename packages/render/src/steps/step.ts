import type { Rectangle } from '@tickwork/scene';
import type { Commands } from '../device/commands.js';
import type { RenderTarget } from '../frame/render-target.js';
import type { ViewBinding } from './view-binding.js';

/** Some draws into one rectangle of one target. Neighbouring steps share a pass unless the later one clears. */
export abstract class Step {
  target: RenderTarget | null = null;
  readonly rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  binding: ViewBinding | null = null;
  /** What it clears first, as a sum of PassFlags. */
  clears = 0;
  /** Premultiplied; once for the picture, and once for a display copy. */
  readonly clearColor: Float32Array = new Float32Array(8);

  /** Issues the draws, with the viewport and group 0 set. */
  abstract encode(commands: Commands): void;
  abstract dispose(): void;
}

export function setRectangle(out: Rectangle, x: number, y: number, width: number, height: number): Rectangle {
  out.x = x;
  out.y = y;
  out.width = width;
  out.height = height;
  return out;
}
