import { LIGHT_KIND, Light, LightKind } from './light.js';

/** Parallel rays along the node's -Z axis, like the sun's. An intensity near 3 shows a facing surface in its own colour. */
export class DirectionalLight extends Light {
  /** @internal */
  override writeRows(table: Float32Array, at: number): void {
    super.writeRows(table, at);
    table[at + LIGHT_KIND] = LightKind.directional;
  }
}
