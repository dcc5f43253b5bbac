// Takes the light that effects have worked on to the display. The tone curve alone would also change what is exempt from
// it: unlit materials, fog, the clear colour, and their share of blended pixels and edges. Nor can those be stored through
// its inverse, which has no finite value for white. So the scene is drawn both as light and as it would be displayed, and
// the difference between the curve and that picture is put back.

fn peakOf(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

// The curve is for straight colour. A glow has more light than alpha, and covers as much as it is bright.
fn mapCovered(light: vec4f) -> vec3f {
  let coverage = clamp(max(peakOf(light.rgb), light.a), 1e-6, 1.0);
  return toneMap(light.rgb / coverage) * coverage;
}

fn finishPixel(light: vec4f, texel: vec2i) -> vec4f {
  let original = limitColor(textureLoad(sceneLight, texel, 0));
  let displayed = limitColor(textureLoad(sceneDisplayed, texel, 0)).rgb;
  let before = mapCovered(original);
  let after = mapCovered(light);

  // The difference shrinks to nothing as an effect takes a pixel to black or to white. The light itself counts a little,
  // since a curve may take the darkest colours to 0.
  let darkened = (after + 0.01 * saturate(light.rgb) + 1e-7) / (before + 0.01 * saturate(original.rgb) + 1e-7);
  let brightened = (1.0 - after) / max(1.0 - before, vec3f(1e-6));
  let restored = after + (displayed - before) * saturate(min(darkened, max(brightened, step(after, before))));

  // At the edge of something that glows, the displayed pixel is partly background, and would be a dark rim in the halo.
  let peak = peakOf(original.rgb);
  let isChanged = smoothstep(0.001, 0.002, peakOf(abs(light.rgb - original.rgb)) / max(peak, 1.0));
  return vec4f(max(restored, after * (isChanged * smoothstep(1.0, 2.0, peak))), light.a);
}
