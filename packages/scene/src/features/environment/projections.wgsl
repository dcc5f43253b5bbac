// Two ways to lay a sphere out on a square from -1 to 1, with +Y in the middle and -Y at the corners.

const QUARTER_TURN = 1.57079633;

fn signsOf(point: vec2f) -> vec2f {
  return select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}

// The atlas's tiles, which are quick to look up. Their outer texels lie on the very edge, where the two sides that meet
// on the sphere hold the same directions, so there is no seam and no border.
fn directionOnTile(point: vec2f) -> vec3f {
  let height = 1.0 - abs(point.x) - abs(point.y);
  let level = select((1.0 - abs(point.yx)) * signsOf(point), point, height >= 0.0);
  return normalize(vec3f(level.x, height, level.y));
}

// The pyramid, in Clarberg's equal-area layout, so that its smaller copies keep the light's energy.
fn directionOnPyramid(point: vec2f) -> vec3f {
  let height = 1.0 - abs(point.x) - abs(point.y);
  let ring = 1.0 - abs(height);
  let angle = ((abs(point.y) - abs(point.x)) / max(ring, 1e-6) + 1.0) * (0.5 * QUARTER_TURN);
  let level = vec2f(cos(angle), sin(angle)) * signsOf(point) * (ring * sqrt(2.0 - ring * ring));
  return vec3f(level.x, sign(height) * (1.0 - ring * ring), level.y);
}

fn pointOnPyramid(direction: vec3f) -> vec2f {
  let ring = sqrt(saturate(1.0 - abs(direction.y)));
  let share = atan2(abs(direction.z), max(abs(direction.x), 1e-9)) / QUARTER_TURN;
  let point = vec2f(1.0 - share, share) * ring;
  return select(1.0 - point.yx, point, direction.y >= 0.0) * signsOf(direction.xz);
}
