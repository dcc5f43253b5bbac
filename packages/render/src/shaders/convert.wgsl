// Copies a picture between linear light and sRGB values. The row is: 1 if the picture holds the latter | its least alpha.
fn paint(pixel: Pixel) -> vec4f {
  let settings = frameRows[pixel.row];
  let texel = textureLoad(picture, vec2i(pixel.position), 0);
  let alpha = max(texel.a, settings.y);
  let coverage = clamp(max(max(texel.r, texel.g), max(texel.b, alpha)), 1e-6, 1.0);
  let value = max(texel.rgb, vec3f(0.0)) / coverage;
  let light = select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value <= vec3f(0.04045));
  return vec4f(select(texel.rgb, light * coverage, settings.x != 0.0), alpha);
}
