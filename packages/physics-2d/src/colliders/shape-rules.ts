import type { ShapeRules } from '@tickwork/physics-core/internal';
import { copyShape } from './copy-shape.js';
import { type ColliderFit2D, fitParts } from './fit.js';
import { cellsOf, type Grid } from './grid.js';
import { boxAround, createHull, splitChain } from './points.js';
import { bake, reachOf, stretch } from './scale.js';
import type { ColliderShape2D, CompoundShape2D, SimpleShape } from './shapes.js';

export function createShapeRules(up: number): ShapeRules {
  return {
    fields: {
      box: ['width', 'height'],
      circle: ['radius'],
      capsule: ['radius', 'height'],
      hull: ['points'],
      chain: ['points', 'closed'],
      tiles: ['cells', 'columns', 'tileWidth', 'tileHeight'],
    },
    convexTypes: ['box', 'circle', 'capsule', 'hull'],
    sceneryTypes: ['chain', 'tiles'],
    fits: ['auto', 'box', 'circle', 'capsule', 'hull'],
    example: "{ type: 'circle', radius: 1 }",
    copy: (call, shape: Exclude<ColliderShape2D, CompoundShape2D>) => copyShape(call, shape, up),
    fit: (call, node, fit: ColliderFit2D, _isSolid, hasBody) => fitParts(call, node, fit, hasBody),
    split: (shape: SimpleShape) => (shape.type === 'chain' ? splitChain(shape.points, !!shape.closed) : [shape]),
    cellsOf: (shape: SimpleShape) => (shape.type === 'tiles' ? cellsOf(shape as Grid) : null),
    stretch,
    bake,
    createHull,
    boxAround,
    reachOf,
  };
}
