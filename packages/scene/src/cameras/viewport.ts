import { requireAtLeast, requireFinite, requireInstance, requireOptions } from '@tickwork/core';
import type { ViewFeature } from '../features/view-planner.js';
import type { ColorInput } from '../math/color.js';
import type { Scene } from '../nodes/scene.js';
import type { FrameBuffer } from '../textures/frame-buffer.js';
import { Camera } from './camera.js';

/** How light that is brighter than the screen is brought into its range. `neutral` is Khronos PBR Neutral. */
export type ToneMapping = 'none' | 'neutral' | 'aces' | 'agx';

/** A rectangle from the top left. */
export interface Rectangle {
  /** The left edge. */
  x: number;
  /** The top edge. */
  y: number;
  /** The horizontal size. */
  width: number;
  /** The vertical size. */
  height: number;
}

/** A camera and the rectangle it is drawn into. It is plain data that may be changed at any time, and holds nothing. */
export interface Viewport extends Rectangle {
  /** What the view is seen through. */
  camera: Camera;
  /** True if the rectangle is in fractions of the surface or target; false if in CSS pixels, or the target's pixels. */
  normalized: boolean;
  /** What is drawn. Default: the application's scene. */
  scene?: Scene | null;
  /** Where it is drawn. Default: the canvas. */
  target?: FrameBuffer | null;
  /** A mask of the layers whose meshes and lights take part. Default: all. */
  layers?: number;
  /** What the rectangle is filled with first. Without one the view draws over earlier views, or over black. */
  clearColor?: ColorInput | null;
  /** Keeps the camera's shape that of the rectangle, which is otherwise done only for a full-surface viewport. */
  fitCamera?: boolean;
  /** Default `neutral`. It leaves alone the clear colour and materials that are not `toneMapped`, unless an effect works on light. */
  toneMapping?: ToneMapping;
  /** What light is multiplied by before tone mapping. Default 1. */
  exposure?: number;
  /**
   * Whether colours blend in linear light, or in sRGB as in CSS. Default: `srgb` under a `ScreenCamera`, and under an
   * orthographic camera whose layers hold sprites and nothing lit.
   */
  blending?: 'linear' | 'srgb';
  /** What is done to the picture, in order. The viewport does not hold them. */
  effects?: readonly ViewFeature[] | null;
}

/** Everything about a viewport but its camera. */
export type ViewportOptions = Partial<Omit<Viewport, 'camera'>>;

/** Makes a viewport; by default it is normalized and covers everything. */
export function createViewport(camera: Camera, options: ViewportOptions = {}): Viewport {
  const call = 'createViewport';
  requireInstance(call, 'camera', camera, Camera);
  const { x = 0, y = 0, width = 1, height = 1, normalized = true } = requireOptions(call, options);
  requireFinite(call, 'x', x);
  requireFinite(call, 'y', y);
  requireAtLeast(call, 'width', width, 0);
  requireAtLeast(call, 'height', height, 0);
  return { ...options, camera, x, y, width, height, normalized };
}

/** Makes a viewport that covers the surface, and whose camera therefore follows its size. */
export function createFullscreenViewport(
  camera: Camera,
  options?: Omit<ViewportOptions, keyof Rectangle | 'normalized'>,
): Viewport {
  return createViewport(camera, options);
}

/** Fills `out` with a viewport's rectangle: in CSS pixels on a surface of the given size, or in its target's pixels. */
export function getViewportRectangle(
  view: Viewport,
  surface: { readonly width: number; readonly height: number },
  out: Rectangle,
): Rectangle {
  const area = view.target ?? surface;
  const scaleX = view.normalized ? area.width : 1;
  const scaleY = view.normalized ? area.height : 1;
  out.x = view.x * scaleX;
  out.y = view.y * scaleY;
  out.width = view.width * scaleX;
  out.height = view.height * scaleY;
  return out;
}
