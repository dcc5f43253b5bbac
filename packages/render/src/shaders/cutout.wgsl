// Reads the maps whose alpha cuts a picture out.

// From 0 to 1, evenly spread over neighbouring pixels.
var<private> coverNoise: f32;

// The noise is fixed in the world, in cells of about a pixel: it holds still as the eye or a cascade moves, and leaves
// that lie behind one another do not share their holes.
fn seedCover(fragment: Fragment) {
  let pixel = min(length(dpdx(fragment.fromEye)), length(dpdy(fragment.fromEye)));
  let cellSize = exp2(floor(log2(max(pixel, 1e-9)) + 0.3));
  let cell = vec3u(vec3i(floor(fragment.position / cellSize + 0.37)));
  // Roberts's sequence in three dimensions.
  let place = cell.x * 3518319155u + cell.y * 2882110345u + cell.z * 2360945575u;
  coverNoise = clamp(f32(place >> 16u) / 65536.0, 0.02, 0.98);
}

// Far away, a fence's alpha is the mean of its bars and gaps, which one cutoff would take or leave whole. This gives a
// pixel 0, 1 or the unfiltered alpha, by such chances that the mean stays. Near by the two agree, and nothing changes.
fn keepCover(filtered: vec4f, sharpAlpha: f32) -> vec4f {
  // An outline that the pixels can show stays crisp.
  let mean = mix(filtered.a, sharpAlpha, smoothstep(0.15, 0.35, fwidth(filtered.a)));
  let alpha = select(sharpAlpha, 1.0, mean > mix(sharpAlpha, 1.0, coverNoise));
  return vec4f(filtered.rgb, select(alpha, 0.0, mean < sharpAlpha * coverNoise));
}

// For a texture that cannot be premultiplied: at an edge, weighs the four nearest texels by their alpha.
fn weighEdge(map: texture_2d<f32>, mapSampler: sampler, uv: vec2f, filtered: vec4f) -> vec4f {
  if (filtered.a <= 0.0 || filtered.a >= 1.0) {
    return filtered;
  }
  let size = vec2f(textureDimensions(map));
  let base = floor(uv * size - 0.5);
  let share = uv * size - 0.5 - base;
  var sum = vec4f(filtered.rgb, 1.0) * 1e-6;
  for (var index = 0u; index < 4u; index++) {
    let offset = vec2f(f32(index & 1u), f32(index >> 1u));
    let weight = mix(1.0 - share, share, offset);
    let color = textureSampleLevel(map, mapSampler, (base + offset + 0.5) / size, 0.0);
    sum += vec4f(color.rgb, 1.0) * (color.a * weight.x * weight.y);
  }
  return vec4f(sum.rgb / sum.a, filtered.a);
}
