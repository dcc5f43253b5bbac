import { refuseArgument } from '@tickwork/core';
import {
  findTopmost,
  getViewportRay,
  getViewportRectangle,
  type PickSurface,
  type PoseStore,
  type Rectangle,
  type Stacking,
  type Viewport,
  viewportContains,
} from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { extendClips, type Look } from './drawing/look.js';
import { faceEye, findSeenPoint } from './drawing/plane.js';
import type { Sheet, SheetStyle } from './drawing/sheet.js';
import { STAGE } from './drawing/stage.js';
import { $measureArea } from './keys.js';
import type { Node2D } from './nodes/node-2d.js';

/** What lies under a point of a viewport. */
export interface SpriteHit {
  /** The sprite or text. */
  node: Node2D;
  /** The point, in the node's pixels from its position. */
  x: number;
  /** The point, in the node's pixels from its position, downwards. */
  y: number;
  /** The point in world space. */
  point: number[];
  /** How far along the view's ray it lies; 0 in a layer that no mesh hides. */
  distance: number;
  /** How it is drawn, to tell whether it or a mesh is on top. */
  stacking: Stacking;
}

/** What {@link pickSprite} can hit. */
export interface PickSpriteOptions {
  /** Passes over the nodes for which it returns false. */
  filter?: (node: Node2D) => boolean;
}

type LocalHit = Pick<SpriteHit, 'node' | 'x' | 'y'>;

/** The topmost sprite or text whose rectangle covers a point of a viewport, within its clips; null if there is none. */
export function pickSprite(
  view: Viewport,
  x: number,
  y: number,
  surface: PickSurface,
  options: PickSpriteOptions = {},
): SpriteHit | null {
  if (typeof options !== 'object') refuseArgument('pickSprite', 'options', options, '{ filter }');
  const { filter } = options;
  const scene = view.scene ?? surface.scene ?? view.camera.scene;
  const stage = scene && STAGE.find(scene);
  if (!stage || !viewportContains(view, x, y, surface)) return null;
  const { poses } = scene;
  const area = getViewportRectangle(view, surface, { x: 0, y: 0, width: 0, height: 0 });
  const clipX = ((x - area.x) / area.width) * 2 - 1;
  const clipY = 1 - ((y - area.y) / area.height) * 2;
  const toView = view.camera.getViewMatrix(new Float64Array(16), poses);
  const matrix = new Float64Array(16);

  const placeInView = (node: Node2D, { billboard }: SheetStyle): Float64Array => {
    mat4.multiply(matrix, toView, drawnMatrix(node, poses, matrix));
    if (billboard) faceEye(matrix);
    return matrix;
  };
  const locate = (node: Node2D, { style }: Sheet): LocalHit => {
    mat4.multiply(matrix, view.camera.projectionMatrix as Float64Array, placeInView(node, style));
    const units = Float64Array.of(clipX, clipY);
    const scale = findSeenPoint(matrix, units) ? style.pixelsPerUnit : Number.NaN;
    return { node, x: units[0] * scale, y: units[1] * (style.space === 'world' ? -scale : scale) };
  };
  const nearness = ({ root }: Sheet): number => mat4.multiply(matrix, toView, drawnMatrix(root, poses, matrix))[14];

  const { origin } = getViewportRay(view, x, y, surface);
  const describeHit = (hit: LocalHit, { blendMode }: Look, style: SheetStyle): SpriteHit => {
    const toWorld = mat4.multiply(matrix, view.camera.getEyeMatrix([], poses), placeInView(hit.node, style));
    const across = hit.x / style.pixelsPerUnit;
    const up = hit.y / (style.space === 'world' ? -style.pixelsPerUnit : style.pixelsPerUnit);
    const point = [0, 1, 2].map((axis) => toWorld[axis] * across + toWorld[4 + axis] * up + toWorld[12 + axis]);
    const { depthTest, renderOrder } = style;
    const distance = depthTest ? Math.hypot(...point.map((value, axis) => value - origin[axis])) : 0;
    const isSolid = style.alphaCutoff > 0 && (hit.node.blendMode ?? blendMode) === 'normal';
    // Rounded as a depth buffer would, so that sprites in one plane keep their order.
    const stacking = {
      isBlended: !isSolid,
      renderOrder,
      depthTest,
      depthWrite: isSolid,
      distance: Math.fround(distance),
      slot: 0,
    };
    return { ...hit, point, distance, stacking };
  };

  const hits: SpriteHit[] = [];
  const backToFront = (one: Sheet, other: Sheet): number =>
    one.style.renderOrder - other.style.renderOrder || nearness(one) - nearness(other);
  for (const sheet of [...stage.sheets].sort(backToFront)) {
    sheet.walk((node, inherited) => {
      if (!node[$measureArea] || (sheet.layersOf(node) & (view.layers ?? -1)) === 0 || filter?.(node) === false) return;
      const hit = locate(node, sheet);
      const isUnclipped = (clipper: Node2D): boolean =>
        covers(clipper.clipRectangle as Rectangle, locate(clipper, sheet));
      if (covers(node[$measureArea](area), hit) && extendClips(inherited, node).every(isUnclipped))
        hits.push(describeHit(hit, inherited, sheet.style));
    });
  }
  return hits[findTopmost(hits.map(({ stacking }) => stacking))] ?? null;
}

function drawnMatrix(node: Sheet['root'], poses: PoseStore | null, out: Float64Array): Float64Array {
  return poses ? poses.getDrawnMatrix(node, out) : node.getWorldMatrix(out);
}

function covers({ x, y, width, height }: Rectangle, point: LocalHit): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}
