import {
  ColoredMaterial,
  type ColoredMaterialOptions,
  LIGHTING_SHADER,
  type MaterialDefinition,
} from '@tickwork/scene';

const BEND = `
  fn displace(model: Model, material: Material) -> Vertex {
    var moved = model.vertex;
    // The wind is in world axes, and each blade is turned its own way.
    let wind = model.rowX.xyz * material.wind.x + model.rowZ.xyz * material.wind.y;
    let lean = wind / (2.0 + length(wind));
    let height = moved.position.y;
    moved.position += height * height * (lean - vec3f(0.0, 0.3 * length(lean), 0.0));
    return moved;
  }`;

const SHADE = `
  fn shade(fragment: Fragment, material: Material) -> vec4f {
    let color = material.color * fragment.color * sampleColorMap(fragment);
    var surface = createSurface(fragment);
    // Little light reaches the roots, where v is 1.
    surface.color = color.rgb * mix(1.0, 0.2, fragment.uv.y);
    surface.roughness = 0.9;
    return vec4f(lightSurface(surface, fragment), color.a);
  }`;

const GRASS: MaterialDefinition = {
  name: 'GrassMaterial',
  parameters: { color: [0.2, 0.5, 0.08, 1], wind: [0, 0] },
  maps: { colorMap: 'srgb' },
  shader: [
    ...LIGHTING_SHADER,
    { name: 'bend.wgsl', hook: 'displace', code: BEND },
    { name: 'grass.wgsl', code: SHADE },
  ],
};

/** Lights a blade that stands from y = 0 to y = 1, and bends it by at most its height. */
export class GrassMaterial extends ColoredMaterial {
  constructor(options: ColoredMaterialOptions = {}) {
    super(GRASS, { doubleSided: true, boundsMargin: 1 });
    this.applyOptions(options);
  }

  /** Sets the air's speed along world X and Z. */
  setWind(x: number, z: number): this {
    return this.setNumber('wind', 0, x).setNumber('wind', 1, z);
  }
}
