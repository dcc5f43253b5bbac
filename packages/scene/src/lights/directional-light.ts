import { LIGHT_KIND, Light, LightKind, type LightOptions } from './light.js';

/** Parallel rays along the node's -Z axis, like the sun's. An intensity near 3 shows a facing surface in its own colour. */
export class DirectionalLight extends Light {
  constructor(options: LightOptions = {}) {
    super(options);
    this.castShadow = options.castShadow ?? true;
  }

  /** @internal */
  override writeRows(table: Float32Array, at: number): void {
    super.writeRows(table, at);
    table[at + LIGHT_KIND] = LightKind.directional;
  }
}
