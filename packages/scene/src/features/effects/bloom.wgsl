// Each level has a texel for exactly 2 x 2 of the one before, even at odd sizes, and each kernel gives every texel the
// same total weight. So a highlight's glow has the same energy wherever it lies, and does not flicker as it moves.

// The light above the threshold, which sets in gently and keeps its hue.
fn brightPart(light: vec3f, threshold: f32) -> vec3f {
  let peak = max(light.r, max(light.g, light.b));
  let excess = max(peak - threshold, 0.0);
  return light * (excess / max(peak, 1e-6) * excess / max(excess + 0.25 * threshold, 1e-6));
}

// Nine filtered taps, `reach` texels apart.
fn blurSource(position: vec2f, reach: f32, sideWeight: f32) -> vec3f {
  let texel = 1.0 / vec2f(textureDimensions(source));
  var sum = vec3f(0.0);
  for (var down = -1; down <= 1; down++) {
    for (var across = -1; across <= 1; across++) {
      let offset = vec2f(f32(across), f32(down));
      let weights = mix(vec2f(1.0 - 2.0 * sideWeight), vec2f(sideWeight), abs(offset));
      sum += textureSampleLevel(source, sourceSampler, (position + offset * reach) * texel, 0.0).rgb * (weights.x * weights.y);
    }
  }
  return sum;
}

// Weights 1 3 3 1. The threshold is taken from single pixels, as `glow` takes it.
fn gatherBright(pixel: Pixel) -> vec4f {
  let threshold = readBloomSettings(pixel.row).threshold;
  let last = vec2i(textureDimensions(source)) - 1;
  var sum = vec3f(0.0);
  for (var down = -1; down <= 2; down++) {
    for (var across = -1; across <= 2; across++) {
      let offset = vec2i(across, down);
      let weights = (2.0 - abs(vec2f(offset) - 0.5)) * 0.25;
      let light = textureLoad(source, clamp(vec2i(pixel.position) * 2 + offset, vec2i(0), last), 0).rgb;
      // Additive meshes can pile up past the largest half float.
      sum += brightPart(min(light, vec3f(60000.0)), threshold) * (weights.x * weights.y);
    }
  }
  return vec4f(sum, 1.0);
}

// Weights 1 5 10 10 5 1.
fn shrink(pixel: Pixel) -> vec4f {
  return vec4f(blurSource(pixel.position * 2.0, 5.0 / 3.0, 6.0 / 32.0), 1.0);
}

// Blending mixes the smaller level in by its share.
fn enlarge(pixel: Pixel) -> vec4f {
  return vec4f(blurSource(pixel.position * 0.5, 1.0, 0.25), 1.0) * readBloomStep(pixel.row).smallerShare;
}

fn glow(pixel: Pixel, color: vec4f) -> vec4f {
  let settings = readBloomSettings(pixel.row);
  let light = min(color.rgb, vec3f(60000.0));
  let spread = textureSampleLevel(source, sourceSampler, pixel.position * 0.5 / vec2f(textureDimensions(source)), 0.0).rgb;
  return vec4f(light + (spread - brightPart(light, settings.threshold)) * settings.strength, color.a);
}
