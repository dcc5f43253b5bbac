import { requireOneOf } from '@tickwork/core';
import { invalidCollider, readCapsule, readNumbers, readSize } from '@tickwork/physics-core/internal';
import { readGrid } from './grid.js';
import type { ColliderShape2D, CompoundShape2D, SimpleShape } from './shapes.js';

export function copyShape(call: string, shape: Exclude<ColliderShape2D, CompoundShape2D>, up: number): SimpleShape {
  switch (shape.type) {
    case 'box':
      return { type: 'box', width: readSize(call, shape, 'width'), height: readSize(call, shape, 'height') };
    case 'circle':
      return { type: 'circle', radius: readSize(call, shape, 'radius') };
    case 'capsule':
      return readCapsule(call, shape);
    case 'hull':
      return { type: 'hull', points: readNumbers(call, 'points', shape.points, 2) };
    case 'chain': {
      const points = readNumbers(call, 'points', shape.points, 2);
      if (points.length < 4) throw invalidCollider(call, 'the chain has 1 point. Give at least 2.');
      return { type: 'chain', points, closed: requireOneOf(call, 'closed', shape.closed ?? false, [true, false]) };
    }
    case 'tiles':
      return readGrid(call, shape, up);
  }
}
