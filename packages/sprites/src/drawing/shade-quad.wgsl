// Whether a point, relative to the eye, is within a rectangle in the plane of a node.
fn isInside(point: vec3f, edges: vec4f, node: f32) -> bool {
  if (node < 0.0) {
    return true;
  }
  let first = u32(node) * 3u;
  let rows = transpose(mat3x4f(transforms[first], transforms[first + 1u], transforms[first + 2u]));
  let offset = point - (rows[3] - view.origin);
  let normal = cross(rows[0], rows[1]);
  let local = vec2f(dot(cross(offset, rows[1]), normal), dot(cross(rows[0], offset), normal)) / dot(normal, normal);
  return all(local >= edges.xy) && all(local < edges.zw);
}

fn sampleSlot(slot: u32, uv: vec2f, level: f32) -> vec4f {
  switch (slot) {
    case 0u: { return sampleMap0Level(uv, level); }
    case 1u: { return sampleMap1Level(uv, level); }
    case 2u: { return sampleMap2Level(uv, level); }
    case 3u: { return sampleMap3Level(uv, level); }
    case 4u: { return sampleMap4Level(uv, level); }
    case 5u: { return sampleMap5Level(uv, level); }
    case 6u: { return sampleMap6Level(uv, level); }
    default: { return sampleMap7Level(uv, level); }
  }
}

fn shade(fragment: Fragment, material: Material) -> vec4f {
  let footprint = max(length(dpdx(fragment.uv)), length(dpdy(fragment.uv)));
  let packed = vec2u(round(fragment.uv1));
  let slot = packed.x % 8u;
  let flags = packed.y % 8u;
  let size = vec2f(packed / 16u);
  if (isClipped) {
    let point = fragment.fromEye;
    let nodes = material.clipNodes;
    if (!(isInside(point, material.clip0, nodes.x) && isInside(point, material.clip1, nodes.y)
      && isInside(point, material.clip2, nodes.z) && isInside(point, material.clip3, nodes.w))) {
      return vec4f(0.0);
    }
  }
  if ((flags & IS_PLAIN) != 0u) {
    return fragment.color;
  }

  // Slightly sharp, so that a picture at its own size never reads a smaller copy.
  var level = max(log2(footprint) - 0.25, 0.0);
  if ((flags & BLENDS_LEVELS) == 0u) {
    level = max(select(0.0, round(level), (flags & HAS_LEVELS) != 0u), min(level, 1e-4));
  }
  // The nudge settles which texel a pixel on the line between two gets, on both backends alike.
  var texel = fragment.uv + 0.002;
  let period = fragment.tangent.zw - fragment.tangent.xy;
  texel = select(texel, texel - floor((texel - fragment.tangent.xy) / period) * period, packed % 16u >= vec2u(8u));
  let reads = planFrameReads(texel, fragment.tangent, size, level);
  var color = sampleSlot(slot, reads.fineUv, reads.fineLevel);
  if (reads.share > 0.001) {
    color = mixCovered(color, sampleSlot(slot, reads.coarseUv, reads.coarseLevel), reads.share);
  }
  if (testsAlpha) {
    color = keepCover(color, sampleSlot(slot, planFrameReads(texel, fragment.tangent, size, 0.0).fineUv, 0.0).a);
  }
  return color * fragment.color;
}
