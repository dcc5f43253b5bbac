// The display copy changes by as much as the tone curve makes of the change in light.
fn changeAt(place: vec2i) -> vec3f {
  let texel = clamp(place, vec2i(0), vec2i(textureDimensions(changes)) - 1);
  let before = textureLoad(sceneLight, texel, 0).rgb;
  return toneMap(max(before + textureLoad(changes, texel, 0).rgb, vec3f(0.0))) - toneMap(before);
}

// A multisampled pixel on an outline has the mean of two surfaces, whose normal is neither's. So it changes as the
// pixels on its two sides do, each by its share.
fn paint(pixel: Pixel) -> vec4f {
  let texel = vec2i(pixel.position);
  let across = surfaceAt(texel + vec2i(1, 0)) - surfaceAt(texel - vec2i(1, 0));
  let down = surfaceAt(texel + vec2i(0, 1)) - surfaceAt(texel - vec2i(0, 1));
  let isAcross = dot(across, across) > dot(down, down);
  let axis = select(vec2i(0, 1), vec2i(1, 0), isAcross);
  let leap = select(down, across, isAcross);
  let share = dot(surfaceAt(texel) - surfaceAt(texel - axis), leap) / max(dot(leap, leap), 1e-6);
  if (length(leap) < OUTLINE || abs(share - 0.5) > 0.45) {
    return vec4f(changeAt(texel), 0.0);
  }
  let shown = toneMap(textureLoad(sceneLight, texel, 0).rgb);
  return vec4f(max(mix(changeAt(texel - axis), changeAt(texel + axis), share), -shown), 0.0);
}
