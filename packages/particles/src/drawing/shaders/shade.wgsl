const GLOW = 0.0;
const DISC = 1.0;

fn placeOnMap(fragment: Fragment, uv: vec2f) -> vec2f {
  var moved = fragment;
  moved.uv = uv;
  return uvOfColorMap(moved) * sizeOfColorMap();
}

// `tangent` has the edges of the particle's frame.
fn sampleFrame(fragment: Fragment) -> vec4f {
  let size = sizeOfColorMap();
  let texel = placeOnMap(fragment, fragment.uv);
  let level = max(log2(max(length(dpdx(texel)), length(dpdy(texel)))), 0.0);
  let frame = fragment.tangent;
  let top = vec4f(placeOnMap(fragment, frame.xy), placeOnMap(fragment, frame.zy));
  let bottom = vec4f(placeOnMap(fragment, frame.xw), placeOnMap(fragment, frame.zw));
  let low = min(top, bottom);
  let high = max(top, bottom);
  var edges = vec4f(min(low.xy, low.zw), max(high.xy, high.zw));
  // A map that is scrolled or repeated has no edges to keep to.
  if (any(edges.xy < vec2f(-0.01)) || any(edges.zw > size + 0.01)) {
    return sampleColorMapLevel(texel / size, level);
  }
  // Where frames do not divide the sheet evenly, the texels that two of them share belong to neither.
  edges = vec4f(ceil(edges.xy - 0.01), floor(edges.zw + 0.01));
  let reads = planFrameReads(texel, edges, size, level);
  let fine = sampleColorMapLevel(reads.fineUv, reads.fineLevel);
  if (reads.share <= 0.001) {
    return fine;
  }
  return mixCovered(fine, sampleColorMapLevel(reads.coarseUv, reads.coarseLevel), reads.share);
}

// The emitter's first custom value is its form.
fn shade(fragment: Fragment, material: Material) -> vec4f {
  let color = material.color * fragment.color;
  if (hasColorMap) {
    return color * sampleFrame(fragment);
  }
  let radius = length(fragment.uv * 2.0 - 1.0);
  let rim = saturate((1.0 - radius) / max(fwidth(radius), 1e-6));
  let inside = saturate(1.0 - radius * radius);
  let form = fragment.custom.x;
  let coverage = select(select(1.0, rim, form == DISC), inside * inside * inside, form == GLOW);
  return vec4f(color.rgb, color.a * coverage);
}
