// Lottes's fast approximate antialiasing: find the edge that a pixel lies on, follow it to the ends of its stair, and
// blend across it by as much as the true edge would cover the pixel.

const LEAST_CONTRAST = 0.04;
const LEAST_RELATIVE_CONTRAST = 0.125;
const SEARCH_STEPS = 10;
// How far a detail that is smaller than a pixel is blended into its surroundings.
const DETAIL_BLEND = 0.5;

// Roughly as the eye sees it. Missing alpha counts too, or a dark shape on a transparent canvas would have no edge.
fn lumaAt(position: vec2f) -> f32 {
  let color = saturate(readColor(position / pictureSize()));
  return sqrt(dot(color.rgb, vec3f(0.299, 0.587, 0.114))) - 0.5 * (1.0 - color.a);
}

// The distance to where the edge's luma changes, and that change.
fn findEnd(start: vec2f, direction: vec2f, edgeLuma: f32, leastChange: f32) -> vec2f {
  var end = vec2f(0.0);
  for (var search = 0; search < SEARCH_STEPS && abs(end.y) < leastChange; search++) {
    end.x += max(1.0, f32(search - 3));
    end.y = lumaAt(start + direction * end.x) - edgeLuma;
  }
  return end;
}

fn filterPixel(pixel: Pixel) -> vec4f {
  let here = pixel.position;
  let middle = lumaAt(here);
  // Left, right, above and below.
  let sides = vec4f(lumaAt(here - vec2f(1.0, 0.0)), lumaAt(here + vec2f(1.0, 0.0)), lumaAt(here - vec2f(0.0, 1.0)), lumaAt(here + vec2f(0.0, 1.0)));
  let brightest = max(middle, max(max(sides.x, sides.y), max(sides.z, sides.w)));
  let contrast = brightest - min(middle, min(min(sides.x, sides.y), min(sides.z, sides.w)));
  if (contrast < max(LEAST_CONTRAST, brightest * LEAST_RELATIVE_CONTRAST)) {
    return readColor(pixel.uv);
  }

  // Top left, top right, bottom left and bottom right.
  let corners = vec4f(lumaAt(here - 1.0), lumaAt(here + vec2f(1.0, -1.0)), lumaAt(here + vec2f(-1.0, 1.0)), lumaAt(here + 1.0));
  let bendsDown = vec3f(corners.xy, sides.z) + vec3f(corners.zw, sides.w) - 2.0 * vec3f(sides.xy, middle);
  let bendsAcross = vec3f(corners.xz, sides.x) + vec3f(corners.yw, sides.y) - 2.0 * vec3f(sides.zw, middle);
  // The margins settle ties the same way on every GPU.
  let isLevel = dot(abs(bendsDown) - abs(bendsAcross), vec3f(1.0, 1.0, 2.0)) > -0.002;
  let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), isLevel);
  let steps = abs(select(sides.xy, sides.zw, isLevel) - middle);
  let across = along.yx * select(1.0, -1.0, steps.x > steps.y - 0.002);

  let onEdge = here + 0.5 * across;
  let edgeLuma = lumaAt(onEdge);
  let leastChange = 0.2 * max(steps.x, steps.y);
  let back = findEnd(onEdge, -along, edgeLuma, leastChange);
  let ahead = findEnd(onEdge, along, edgeLuma, leastChange);
  let nearest = select(ahead, back, back.x < ahead.x);
  let isCovered = (nearest.y < 0.0) != (middle < edgeLuma);
  let edgeBlend = select(0.0, 0.5 - (nearest.x - 0.5) / (back.x + ahead.x - 1.0), isCovered);

  let surroundings = dot(2.0 * sides + corners, vec4f(1.0 / 12.0));
  let isolation = smoothstep(0.0, 1.0, abs(surroundings - middle) / contrast);
  return readColor((here + across * max(edgeBlend, isolation * isolation * DETAIL_BLEND)) / pictureSize());
}
