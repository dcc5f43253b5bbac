import type { ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import type { BirthTable } from './birth-table.js';
import { FrameSpan } from './frame-span.js';
import { Schedule } from './schedule.js';

const matrix = /* @__PURE__ */ new Float64Array(16);
const burstSpan = /* @__PURE__ */ new FrameSpan();

/** Runs an emitter's clock, and follows its node through the world. */
export class Emission {
  readonly span: FrameSpan = new FrameSpan();
  readonly schedule: Schedule;
  /** How far the next {@link advance} goes. */
  seconds = 0;
  /** False until the node has been seen at a place that the next can be joined to. */
  hasTrail = false;

  readonly #lastPosition = new Float64Array(3);

  constructor(
    private readonly node: SceneNode,
    private readonly table: BirthTable,
    private readonly isInWorld: boolean,
  ) {
    this.schedule = new Schedule(table);
  }

  advance(): void {
    const { span } = this;
    span.start = span.end;
    span.end += this.seconds;
    this.table.retire(span);
    this.#follow();
    this.schedule.emit(span);
  }

  /** @param position In the space that the particles are in. */
  burst(count: number, position: ReadonlyNumberArray | undefined): void {
    burstSpan.start = burstSpan.end = this.span.end;
    if (this.isInWorld) this.node.getWorldMatrix(burstSpan.to);
    else burstSpan.to.set(this.span.to);
    for (let axis = 0; position && axis < 3; axis++)
      burstSpan.to[12 + axis] = position[axis] ?? burstSpan.to[12 + axis];
    burstSpan.from.set(burstSpan.to);
    burstSpan.velocity.set(this.span.velocity);
    this.schedule.burst(count, burstSpan);
  }

  #follow(): void {
    const { node, span, seconds } = this;
    const last = this.#lastPosition;
    const poses = node.scene?.poses;
    if (poses) poses.getDrawnMatrix(node, matrix);
    else node.getWorldMatrix(matrix);

    const inherited = this.isInWorld && seconds > 0 ? this.table.effect.inheritVelocity / seconds : 0;
    let distanceSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const move = this.hasTrail ? matrix[12 + axis] - last[axis] : 0;
      last[axis] = matrix[12 + axis];
      distanceSquared += move * move;
      span.velocity[axis] = move * inherited;
      if (this.isInWorld) span.from[12 + axis] = last[axis] - move;
    }
    span.distance = Math.sqrt(distanceSquared);
    if (this.isInWorld) span.to.set(matrix);
    this.hasTrail = true;
  }
}
