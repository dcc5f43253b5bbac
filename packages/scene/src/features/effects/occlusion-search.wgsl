// Finds how high the horizon stands around each second pixel. The pattern repeats every 4 x 4 texels, which is what the
// blur averages, so no noise is left.

const DIRECTIONS = 4;
const STEPS = 6;
// The sine of a horizon so low that it is only the next facet of a curved surface.
const LOWEST_HORIZON = 0.15;
// As a share of the view's height. A wider search would skip too much.
const WIDEST_REACH = 0.25;

// The step along the surface to the next pixel, taken on the side where the surface goes on. Depth is linear on a plane.
fn slopeAt(texel: vec2i, depth: f32, axis: vec2i) -> vec3f {
  let ahead = depthAt(texel + axis);
  let behind = depthAt(texel - axis);
  let bendAhead = abs(2.0 * ahead - depthAt(texel + 2 * axis) - depth);
  let bendBehind = abs(2.0 * behind - depthAt(texel - 2 * axis) - depth);
  let hasAhead = all(texel + 2 * axis < vec2i(textureDimensions(viewDepth)));
  let hasBehind = all(texel - 2 * axis >= vec2i(0));
  if (!hasBehind || (hasAhead && bendAhead <= bendBehind)) {
    return pointAt(texel + axis, ahead) - pointAt(texel, depth);
  }
  return pointAt(texel, depth) - pointAt(texel - axis, behind);
}

fn paint(pixel: Pixel) -> vec4f {
  let texel = vec2i(pixel.position) * 2;
  let depth = depthAt(texel);
  if (depth == 0.0) {
    return vec4f(1.0, 60000.0, 0.0, 1.0);
  }
  let settings = readOcclusionSettings(pixel.row);
  let radius = settings.radius;
  let size = vec2i(textureDimensions(viewDepth));
  let point = pointAt(texel, depth);
  let away = dot(point, view.forward);
  let isOrthographic = view.isOrthographic != 0.0;
  let facet = safeNormalize(cross(safeNormalize(slopeAt(texel, depth, vec2i(1, 0))), safeNormalize(slopeAt(texel, depth, vec2i(0, 1)))));
  let normal = facet * -sign(dot(facet, select(point, view.forward, isOrthographic)));
  let reach = min(radius * settings.pixelsPerMetre / select(away, 1.0, isOrthographic), WIDEST_REACH * f32(size.y));

  let cell = vec2i(pixel.position) % 4;
  let turn = (f32(cell.x * 4 + (cell.x + cell.y) % 4) + 0.5) / 16.0;
  let stagger = (f32(cell.y * 4 + (cell.x * 3 + cell.y) % 4) + 0.5) / 16.0;
  var hidden = 0.0;
  for (var direction = 0; direction < DIRECTIONS; direction++) {
    let angle = (f32(direction) + turn) * (6.2831853 / f32(DIRECTIONS));
    let heading = vec2f(cos(angle), sin(angle));
    var horizon = 0.0;
    for (var stride = 0; stride < STEPS; stride++) {
      let share = (f32(stride) + fract(stagger + 0.25 * f32(direction))) / f32(STEPS);
      let other = clamp(texel + vec2i(round(heading * (1.0 + reach * share * sqrt(share)))), vec2i(0), size - 1);
      let otherDepth = depthAt(other);
      let offset = (pointAt(other, otherDepth) - point) / radius;
      let rise = (dot(safeNormalize(offset), normal) - LOWEST_HORIZON) / (1.0 - LOWEST_HORIZON);
      // What is farther than the radius hides nothing, so a thing casts no halo on what lies well behind it.
      horizon = max(horizon, select(rise * saturate(1.5 - 1.5 * dot(offset, offset)), 0.0, otherDepth == 0.0));
    }
    hidden += horizon / f32(DIRECTIONS);
  }
  let kept = clamp(away, -60000.0, 60000.0);
  let coarse = unpack2x16float(pack2x16float(vec2f(kept))).x;
  return vec4f(1.0 - hidden, coarse, kept - coarse, 1.0);
}
