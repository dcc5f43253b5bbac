// Adds the layers' mean colour to the picture, by as much as they have dimmed it.
fn paint(pixel: Pixel) -> vec4f {
  let texel = vec2i(pixel.position);
  let sum = select(textureLoad(layerSum, texel, 0), textureLoad(displayedSum, texel, 0), isDisplayCopy);
  return vec4f(min(sum.rgb / max(sum.a, 1e-6), vec3f(60000.0)) * textureLoad(layerSpan, texel, 0).a, 0.0);
}
