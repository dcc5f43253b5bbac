// What the passes share. The row is: the most roughness | thickness | steps | the environment's row.

// Texels of the normal output that are this far apart are of two surfaces.
const OUTLINE = 0.2;

// A texel of the normal output.
fn surfaceAt(texel: vec2i) -> vec4f {
  return textureLoad(normals, clamp(texel, vec2i(0), vec2i(textureDimensions(normals)) - 1), 0);
}

fn toEyeFrom(point: vec3f) -> vec3f {
  return -safeNormalize(select(point, view.forward, view.isOrthographic != 0.0));
}

// 0 for a mirror, which takes one exact ray; 1 where the rays of 4 x 4 pixels spread over the lobe and are averaged.
fn scatterOf(roughness: f32) -> f32 {
  return smoothstep(0.06, 0.12, roughness);
}
