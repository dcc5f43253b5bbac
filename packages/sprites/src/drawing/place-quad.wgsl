// Makes six vertices from each quad of the table. quad-batch.ts describes the rows.

const IS_PLAIN = 1u;
const HAS_LEVELS = 2u;
const BLENDS_LEVELS = 4u;
// Only the vertex stage sees flags from 8 on.
const IS_SNAPPED = 8u;
const IS_TRANSPOSED = 16u;

fn placeQuad(model: Model) -> Model {
  return placeAtNode(model, u32(vertexTable[model.vertexIndex / 6u * 5u + 3u].x));
}

fn deform(model: Model) -> Model {
  var placed = placeQuad(model);
  if (isBillboard) {
    let upward = vec3f(view.toClip[0].y, view.toClip[1].y, view.toClip[2].y);
    let right = normalize(cross(view.forward, upward));
    let x = right * length(vec3f(placed.rowX.x, placed.rowY.x, placed.rowZ.x));
    let y = cross(right, view.forward) * length(vec3f(placed.rowX.y, placed.rowY.y, placed.rowZ.y));
    placed.rowX = vec4f(x.x, y.x, -view.forward.x, placed.rowX.w);
    placed.rowY = vec4f(x.y, y.y, -view.forward.y, placed.rowY.w);
    placed.rowZ = vec4f(x.z, y.z, -view.forward.z, placed.rowZ.w);
  }

  let first = model.vertexIndex / 6u * 5u;
  let edges = vertexTable[first];
  let texels = vertexTable[first + 1u];
  let about = vertexTable[first + 3u];
  let flags = u32(about.z);
  // Bit n of each mask is set if corner n is on the right, or at the bottom.
  let corner = model.vertexIndex % 6u;
  let isFar = vec2u(0x1au >> corner, 0x34u >> corner) % 2u == vec2u(1u);
  var position = select(edges.xy, edges.zw, isFar);
  if (about.w != 0.0) {
    let arm = position - edges.xy;
    position = edges.xy + arm * cos(about.w) + vec2f(-arm.y, arm.x) * sin(about.w);
  }
  let size = vertexTable[first + 4u].xy;
  let repeats = vertexTable[first + 4u].zw;
  let farTexel = texels.zw + (texels.zw - texels.xy) * (repeats - 1.0);
  placed.vertex.position = vec3f(position, f32(flags & IS_SNAPPED));
  placed.vertex.color = vertexTable[first + 2u];
  placed.vertex.uv = select(texels.xy, farTexel, select(isFar, isFar.yx, (flags & IS_TRANSPOSED) != 0u));
  // Whole numbers that the fragment stage rounds again, since it gets them interpolated. 8 says that an axis repeats.
  placed.vertex.uv1 = size * 16.0 + vec2f(about.y, f32(flags % 8u)) + sign(repeats - 1.0) * 8.0;
  placed.vertex.tangent = vec4f(min(texels.xy, texels.zw), max(texels.xy, texels.zw));
  return placed;
}
