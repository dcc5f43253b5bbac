import type { ShapeRules } from '@tickwork/physics-core/internal';
import { cellsOf } from './cells.js';
import { copyShape } from './copy-shape.js';
import { fitParts } from './fit.js';
import { boxAround, createHull } from './points.js';
import { bake, reachOf, stretch } from './scale.js';

export const SHAPES_3D: ShapeRules = {
  fields: {
    box: ['width', 'height', 'depth'],
    sphere: ['radius'],
    capsule: ['radius', 'height'],
    cylinder: ['radius', 'height'],
    hull: ['points'],
    mesh: ['points', 'indices'],
    heightField: ['heights', 'columns', 'width', 'depth'],
  },
  convexTypes: ['box', 'sphere', 'capsule', 'cylinder', 'hull'],
  sceneryTypes: ['mesh', 'heightField'],
  fits: ['auto', 'box', 'sphere', 'capsule', 'cylinder', 'hull', 'mesh'],
  example: "{ type: 'sphere', radius: 1 }",
  copy: copyShape,
  fit: fitParts,
  stretch,
  bake,
  createHull,
  cellsOf,
  boxAround,
  reachOf,
};
