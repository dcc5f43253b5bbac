// What surrounds `filterPixel`. The row is: the effect's own row | 1 to tone map.

// The picture so far: premultiplied linear light.
fn readColor(uv: vec2f) -> vec4f {
  return textureSampleLevel(picture, pictureSampler, uv, 0.0);
}

fn pictureSize() -> vec2f {
  return vec2f(textureDimensions(picture));
}

fn paint(pixel: Pixel) -> vec4f {
  let settings = frameRows[pixel.row];
  // The output may be one rectangle of a larger image, which an effect should not notice.
  let position = floor(pixel.uv * pictureSize()) + 0.5;
  let filtered = filterPixel(Pixel(position / pictureSize(), position, u32(settings.x)));
  let alpha = saturate(filtered.a);
  var light = clamp(filtered.rgb, vec3f(0.0), vec3f(60000.0));
  if (settings.y != 0.0) {
    // The curve is for straight colour. A glow has more light than alpha, and covers as much as it is bright.
    let coverage = clamp(max(max(light.r, light.g), max(light.b, alpha)), 1e-6, 1.0);
    light = toneMap(light / coverage) * coverage;
  }
  return vec4f(light, alpha);
}
