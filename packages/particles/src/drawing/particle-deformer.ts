import type { Deformer, DeformFrame, Mesh, PoseStore, ShaderSource } from '@tickwork/scene';
import { includeStretch } from '../births/birth-area.js';
import { type BirthTable, CLOCK_PERIOD } from '../births/birth-table.js';
import type { FrameSpan } from '../births/frame-span.js';
import deformCode from './shaders/deform.wgsl';
import effectCode from './shaders/effect.wgsl';
import launchCode from './shaders/launch.wgsl';
import motionCode from './shaders/motion.wgsl';

const SHADER: readonly ShaderSource[] = [
  { name: 'particle-deform.wgsl', hook: 'deform', code: deformCode },
  { name: 'particle-effect.wgsl', code: effectCode },
  { name: 'particle-launch.wgsl', code: launchCode },
  { name: 'particle-motion.wgsl', code: motionCode },
];

/** Covers the rounding of float32. */
const RADIUS_MARGIN = 1.001;

const NO_POSITIONS = /* @__PURE__ */ new Float64Array(0);
const sphere = /* @__PURE__ */ new Float64Array(4);
const births = /* @__PURE__ */ new Float64Array(6);
const stretch = /* @__PURE__ */ new Float64Array(1);
const matrix = /* @__PURE__ */ new Float64Array(16);
const matrixRows = /* @__PURE__ */ new Float32Array(12);

/** Gives the shader an emitter's clock, and the renderer a sphere around its particles. */
export class ParticleDeformer implements Deformer {
  readonly shader: readonly ShaderSource[] = SHADER;

  constructor(
    private readonly table: BirthTable,
    private readonly span: FrameSpan,
    private readonly seed: number,
    private readonly isInWorld: boolean,
  ) {}

  update(mesh: Mesh, frame: DeformFrame): number {
    const { table } = this;
    const row = frame.rows.append(3);
    const { data } = frame.rows;
    const at = row * 4;
    // Without particles the clock stands still, so that a renderer which draws on demand can rest.
    data[at] = table.count > 0 ? this.span.end % CLOCK_PERIOD : 0;
    data[at + 1] = table.oldest;
    data[at + 2] = table.oldestSerial;
    data[at + 3] = table.capacity;
    // A float32 holds only 24 bits.
    data[at + 4] = this.seed >>> 16;
    data[at + 5] = this.seed & 0xffff;
    data[at + 6] = this.isInWorld ? 1 : 0;
    this.computeWorldSphere(mesh, mesh.scene?.poses ?? null, sphere);
    for (let axis = 0; axis < 3; axis++) {
      data[at + 8 + axis] = table.base[axis] - frame.anchor[axis];
      sphere[axis] -= frame.anchor[axis];
    }
    frame.sphere.set(sphere);
    return row;
  }

  computeWorldSphere(mesh: Mesh, poses: PoseStore | null, out: Float64Array): Float64Array {
    const { count, area, effect, base } = this.table;
    if (poses === null) mesh.getWorldMatrix(matrix);
    else poses.getDrawnMatrix(mesh, matrix);
    if (count === 0) {
      for (let axis = 0; axis < 3; axis++) out[axis] = matrix[12 + axis];
      out[3] = 0;
      return out;
    }

    // Gravity and wind take a particle along a line, so the sphere is put halfway down it.
    area.measure(births);
    const { drift, reach, coasting } = effect;
    const scale = births[4];
    const halfDrift = Math.sqrt(drift[0] * drift[0] + drift[1] * drift[1] + drift[2] * drift[2]) / 2;
    for (let axis = 0; axis < 3; axis++) out[axis] = base[axis] + births[axis] + (drift[axis] / 2) * scale;
    out[3] = (births[3] + (reach + halfDrift) * scale + births[5] * coasting) * RADIUS_MARGIN;
    if (!this.isInWorld) moveToWorld(out);
    return out;
  }

  /** Particles are no part of an object's bounds, and cannot be picked. */
  computeWorldPositions(): Float64Array {
    return NO_POSITIONS;
  }

  /** A cloned emitter makes a deformer of its own, and never asks for this one. */
  clone(): Deformer {
    return this;
  }

  dispose(): void {}
}

function moveToWorld(out: Float64Array): void {
  const x = out[0];
  const y = out[1];
  const z = out[2];
  for (let row = 0; row < 3; row++) {
    out[row] = matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row];
    for (let column = 0; column < 3; column++) matrixRows[row * 4 + column] = matrix[column * 4 + row];
  }
  stretch[0] = 0;
  includeStretch(stretch, 0, matrixRows, 0);
  out[3] *= stretch[0];
}
