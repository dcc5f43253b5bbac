// Filters one frame of a sheet so that no texel of its neighbours has any share, at any size of the sheet.

// Two reads, at a level and at the next, and the share of the second.
struct FrameReads {
  fineUv: vec2f,
  coarseUv: vec2f,
  fineLevel: f32,
  coarseLevel: f32,
  share: f32,
}

// `texel` and `edges` (left, top, right and bottom) are in texels of the largest level.
fn planFrameReads(texel: vec2f, edges: vec4f, size: vec2f, level: f32) -> FrameReads {
  let inset = min(vec2f(0.5), (edges.zw - edges.xy) * 0.5);
  let point = clamp(texel, edges.xy + inset, edges.zw - inset);
  // The texels of the present level that are made of this frame alone.
  var low = floor(edges.xy + 0.01);
  var high = max(ceil(edges.zw - 0.01), low + 1.0);
  var count = size;
  let uv = clamp(point, low + 0.5, high - 0.5) / size;
  // Any level above 0 chooses the filter for reducing.
  var reads = FrameReads(uv, uv, min(level, 1e-4), 0.0, 0.0);
  for (var next = 1.0; next < level + 1.0 && any(count > vec2f(1.0)); next += 1.0) {
    let halved = max(floor(count * 0.5), vec2f(1.0));
    low = ceil(low * halved / count - 2e-4);
    high = floor(high * halved / count + 2e-4);
    count = halved;
    if (any(high <= low)) {
      break;
    }
    reads.coarseUv = clamp(texel / size * count, low + 0.5, high - 0.5) / count;
    reads.coarseLevel = next;
    if (next <= level) {
      reads.fineUv = reads.coarseUv;
      reads.fineLevel = next;
    } else {
      reads.share = level + 1.0 - next;
    }
  }
  return reads;
}

// Mixes two colours of straight alpha.
fn mixCovered(first: vec4f, second: vec4f, share: f32) -> vec4f {
  return unpremultiply(mix(vec4f(first.rgb, 1.0) * first.a, vec4f(second.rgb, 1.0) * second.a, share));
}
