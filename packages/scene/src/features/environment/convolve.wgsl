// Blurs the pyramid by a GGX lobe, seen head-on. The row is: texels across the tile | roughness | samples.
// Both methods return a sum with its weight in w. Dividing by that is what keeps a uniform environment exact.

const SUMMED_SIZE = 32;
const GOLDEN_ANGLE = 2.39996323;

// Filtered importance sampling: each sample reads a copy so small that it overlaps its neighbours, and none can miss the sun.
fn sampleLobe(normal: vec3f, alphaSquared: f32, count: f32) -> vec4f {
  let tangent = select(safeNormalize(vec3f(normal.z, 0.0, -normal.x)), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999999);
  let bitangent = cross(normal, tangent);
  let size = f32(textureDimensions(pyramid).x);
  var sum = vec4f(0.0);
  var heading = vec2f(1.0, 0.0);
  for (var index = 0.5; index < count; index += 1.0) {
    // Cubing spends more samples on the lobe's long tail, where a sun would show each of them.
    let remaining = 1.0 - index / count;
    let weight = 3.0 * remaining * remaining;
    let tail = remaining * remaining * remaining;
    let spread = tail + alphaSquared * (1.0 - tail);
    let cosine = 2.0 * tail / spread - 1.0;
    if (cosine <= 0.0) {
      break;
    }
    heading = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE)) * heading;
    let direction = normal * cosine + (tangent * heading.x + bitangent * heading.y) * sqrt(saturate(1.0 - cosine * cosine));
    let shareOfSphere = weight * alphaSquared / (count * spread * spread);
    let level = max(0.5 * log2(shareOfSphere * size * size) + 0.5, 0.0);
    let light = textureSampleLevel(pyramid, pyramidSampler, pointOnPyramid(direction) * 0.5 + 0.5, level).rgb;
    sum += vec4f(light, 1.0) * (cosine * weight);
  }
  return sum;
}

// A wide lobe takes every texel of a small copy, which leaves no noise at all.
fn sumSphere(normal: vec3f, alphaSquared: f32) -> vec4f {
  let level = i32(round(log2(f32(textureDimensions(pyramid).x) / f32(SUMMED_SIZE))));
  var sum = vec4f(0.0);
  for (var down = 0; down < SUMMED_SIZE; down++) {
    for (var across = 0; across < SUMMED_SIZE; across++) {
      let point = (vec2f(f32(across), f32(down)) + 0.5) * (2.0 / f32(SUMMED_SIZE)) - 1.0;
      let cosine = dot(normal, directionOnPyramid(point));
      if (cosine > 0.0) {
        let spread = (0.5 + 0.5 * cosine) * (alphaSquared - 1.0) + 1.0;
        sum += vec4f(textureLoad(pyramid, vec2i(across, down), level).rgb, 1.0) * (cosine / (spread * spread));
      }
    }
  }
  return sum;
}

fn paint(pixel: Pixel) -> vec4f {
  let settings = readConvolution(pixel.row);
  let normal = directionOnTile(floor(pixel.uv * settings.size) * (2.0 / (settings.size - 1.0)) - 1.0);
  let alpha = settings.roughness * settings.roughness;
  var sum = vec4f(0.0);
  if (settings.samples > 0.0) {
    sum = sampleLobe(normal, alpha * alpha, settings.samples);
  } else {
    sum = sumSphere(normal, alpha * alpha);
  }
  return sum / sum.w;
}
