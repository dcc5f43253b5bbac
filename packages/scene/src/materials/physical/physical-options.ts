import type { ColorInput } from '../../math/color.js';
import type { Texture } from '../../textures/texture.js';
import type { PbrMaterialOptions } from '../pbr-material.js';

/** What a {@link PhysicalMaterial} is made with. Each is also a property, and is described there. */
export interface PhysicalMaterialOptions extends PbrMaterialOptions {
  /** Default 1.5. */
  ior?: number;
  /** Default 1. */
  specular?: number;
  /** Its alpha multiplies `specular`. */
  specularMap?: Texture | null;
  /** Default white. */
  specularColor?: ColorInput;
  /** Multiplies `specularColor`. */
  specularColorMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `clearcoatMap`. */
  clearcoat?: number;
  /** Its red channel multiplies `clearcoat`. */
  clearcoatMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `clearcoatRoughnessMap`. */
  clearcoatRoughness?: number;
  /** Its green channel multiplies `clearcoatRoughness`. */
  clearcoatRoughnessMap?: Texture | null;
  /** The varnish's own normal map. Without one it is as smooth as the geometry. */
  clearcoatNormalMap?: Texture | null;
  /** Default 1. */
  clearcoatNormalScale?: number;
  /** Default black, or white when the material is made with `sheenColorMap`. */
  sheenColor?: ColorInput;
  /** Multiplies `sheenColor`. */
  sheenColorMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `sheenRoughnessMap`. */
  sheenRoughness?: number;
  /** Its alpha multiplies `sheenRoughness`. */
  sheenRoughnessMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `transmissionMap`. */
  transmission?: number;
  /** Its red channel multiplies `transmission`. */
  transmissionMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `thicknessMap`. */
  thickness?: number;
  /** Its green channel multiplies `thickness`. */
  thicknessMap?: Texture | null;
  /** Default white. */
  attenuationColor?: ColorInput;
  /** Default Infinity. */
  attenuationDistance?: number;
  /** Default 0, or 1 when the material is made with `anisotropyMap`. */
  anisotropy?: number;
  /** Default 0. */
  anisotropyRotation?: number;
  /** Red and green are a direction in tangent space, and blue multiplies `anisotropy`. */
  anisotropyMap?: Texture | null;
  /** Default 0, or 1 when the material is made with `iridescenceMap`. */
  iridescence?: number;
  /** Its red channel multiplies `iridescence`. */
  iridescenceMap?: Texture | null;
  /** Default 1.3. */
  iridescenceIor?: number;
  /** Default 100. */
  iridescenceThicknessMinimum?: number;
  /** Default 400. */
  iridescenceThicknessMaximum?: number;
  /** Its green channel chooses between the two thicknesses. */
  iridescenceThicknessMap?: Texture | null;
}
