// Copies the finished picture, which is premultiplied, to a target that takes sRGB values.
@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

// Above the straight part, a least-squares fit to the curve that is within 0.03 of an 8-bit step. With `pow`, a software GPU
// takes half as long again over this pass.
fn encodeSrgb(light: vec3f) -> vec3f {
  let root = sqrt(sqrt(light));
  let curve = (((0.07472 * root - 0.31765) * root + 1.1056) * root + 0.20292) * root - 0.06554;
  return select(curve, light * 12.92, light <= vec3f(0.0031308));
}

@fragment
fn fragmentMain(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let texel = textureLoad(picture, vec2i(pixel.xy), 0);
  // Light that was added over nothing, such as a glow, needs some alpha to show on a page.
  let alpha = select(1.0, max(texel.a, max(texel.r, max(texel.g, texel.b))), isTransparent);
  var encoded = texel.rgb / max(alpha, 1e-6);
  if (!isEncoded) {
    encoded = encodeSrgb(encoded);
  }
  return vec4f(encoded * select(1.0, alpha, isPremultiplied), alpha);
}
