// What surrounds `filterPixel`.

// The picture so far: premultiplied linear light.
fn readColor(uv: vec2f) -> vec4f {
  return textureSampleLevel(picture, pictureSampler, uv, 0.0);
}

fn pictureSize() -> vec2f {
  return vec2f(textureDimensions(picture));
}

fn limitColor(color: vec4f) -> vec4f {
  return clamp(color, vec4f(0.0), vec4f(vec3f(60000.0), 1.0));
}

fn paint(pixel: Pixel) -> vec4f {
  // The output may be one rectangle of a larger image, which an effect should not notice.
  let position = floor(pixel.uv * pictureSize()) + 0.5;
  let filtered = filterPixel(Pixel(position / pictureSize(), position, pixel.row));
  return finishPixel(limitColor(filtered), vec2i(position));
}
