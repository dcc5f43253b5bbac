// A bin shows as much as it covers of what the bins before it let through, and its layers share that by optical depth.
// The weights of a pixel add up to at most 1, so the sum cannot overflow.
fn layerSumOutput(fragment: Fragment, color: vec4f) -> vec4f {
  let span = readLayerSpan(fragment);
  let bin = findLayerBin(fragment, span);
  let bins = textureLoad(layerBinsImage, layerTexel(fragment), 0).xyz / span.share;
  let own = opticalDepthOf(color.a);
  let whole = max(dot(bins, bin), own);
  let before = dot(bin.yz, vec2f(bins.x, bins.x + bins.y));
  return color * (exp2(-before) * (1.0 - exp2(-whole)) * own / (whole * max(color.a, 1e-6)));
}

fn displayedLayerSumOutput(fragment: Fragment, color: vec4f) -> vec4f {
  return layerSumOutput(fragment, color);
}
