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

// Weighs the four nearest texels by their alpha, so that the colour of invisible ones leaves no dark fringe.
fn filterEdge(slot: u32, texel: vec2f, size: vec2f) -> vec4f {
  let base = floor(texel - 0.5);
  let share = texel - 0.5 - base;
  var sum = vec4f(0.0);
  for (var index = 0u; index < 4u; index++) {
    let offset = vec2f(f32(index & 1u), f32(index >> 1u));
    let weight = mix(1.0 - share, share, offset);
    let color = sampleSlot(slot, (base + offset + 0.5) / size, 0.0);
    sum += vec4f(color.rgb, 1.0) * (color.a * weight.x * weight.y);
  }
  return unpremultiply(sum);
}

fn shade(fragment: Fragment, material: Material) -> vec4f {
  let footprint = max(length(dpdx(fragment.uv)), length(dpdy(fragment.uv)));
  let packed = vec2u(round(fragment.uv1));
  let slot = packed.x % 16u;
  let flags = packed.y % 16u;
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
  let level = max(log2(footprint) - 0.25, 0.0);
  // Filtering never reaches past the frame, so its neighbours in the texture leave no seam.
  let edges = fragment.tangent;
  let inset = min(vec2f(0.5 * exp2(ceil(level) * f32(level > 0.5))), (edges.zw - edges.xy) * 0.5);
  // The nudge settles which texel a pixel on the line between two gets, on both backends alike.
  let texel = clamp(fragment.uv + 0.002, edges.xy + inset, edges.zw - inset);
  var color = sampleSlot(slot, texel / size, level);
  if ((flags & IS_FILTERED) != 0u && level == 0.0 && color.a > 0.0 && color.a < 1.0) {
    color = filterEdge(slot, texel, size);
  }
  return color * fragment.color;
}
