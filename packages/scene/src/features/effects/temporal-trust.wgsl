// Decides how far a pixel's history can be trusted. The row's x is the most frames to average. It gives:
//   how many frames the pixel is the mean of, plus 64 for each that it stays locked | its mean overlay | its own speed | its depth
// Half floats count to 2,048. They are coarse near 0, so the depth is kept as its root.

// Each resampling blurs a little, so what moves keeps fewer.
const MOVING_FRAMES = 8.0;
const LOCKED_FRAMES = 12.0;

// Whether the pixel stands out in front of its neighbours on two opposite sides, as one of a wire does.
fn isThin(texel: vec2i) -> bool {
  let across = max(depthAt(texel + vec2i(1, 0)), depthAt(texel - vec2i(1, 0)));
  let down = max(depthAt(texel + vec2i(0, 1)), depthAt(texel - vec2i(0, 1)));
  return depthAt(texel) * 0.99 > min(across, down);
}

// How much blended meshes have brightened the pixel, from -1 to 1.
fn overlayAt(texel: vec2i) -> f32 {
  let opaque = textureLoad(velocities, texel, 0).w;
  let whole = min(dot(textureLoad(scenePicture, texel, 0).rgb, vec3f(0.25, 0.5, 0.25)), 60000.0);
  return select(0.0, (whole - opaque) / (whole + opaque + 0.05), opaque > 0.0);
}

// Whether a blended mesh has come or gone. Over fine detail, its trail would be within the colours around the pixel.
fn hasOverlayChanged(texel: vec2i, last: f32) -> bool {
  var low = 1.0;
  var high = -1.0;
  for (var index = 0; index < 9; index++) {
    let overlay = overlayAt(withinView(texel + vec2i(index % 3, index / 3) - 1));
    low = min(low, overlay);
    high = max(high, overlay);
  }
  return abs(clamp(last, low, high) - last) > 0.02 + 0.25 * (high - low);
}

fn paint(pixel: Pixel) -> vec4f {
  let texel = vec2i(pixel.position);
  let motion = findMotion(texel);
  let speed = length(motion.velocity);
  let source = pixel.position - motion.velocity;
  let last = textureLoad(history, withinView(vec2i(floor(source))), 0);

  let isOutside = any(source < vec2f(0.0)) || any(source > vec2f(textureDimensions(history)));
  // Something that moved was here, and has left.
  let isUncovered = last.z > LEAST_SPEED && motion.ownSpeed < 0.25 * last.z;
  // Another surface was seen there. In a still view only jitter changes the depth.
  let slack = 1.5 * (motion.nearest - motion.farthest) + 0.03 * motion.nearest + 1e-7;
  let isOther = speed > LEAST_SPEED && abs(last.w * last.w - motion.lastDepth) > slack + motion.nearest * min(motion.ownSpeed, 0.1);
  let lastLock = floor((last.x - 0.5) / 64.0);
  let isLocked = lastLock > 0.0 && max(speed, motion.ownSpeed) < LEAST_SPEED;
  let isLost = isOutside || isUncovered || isOther || (!isLocked && hasOverlayChanged(texel, last.y));

  let most = frameRows[pixel.row].x;
  let lastFrames = select(last.x - 64.0 * max(lastLock, 0.0), 0.0, isLost);
  let frames = round(min(lastFrames + 1.0, mix(most, min(most, MOVING_FRAMES), saturate(speed * 4.0))));
  // Some frames miss a thing that is thinner than a pixel. A lock keeps it from being taken for a trail meanwhile.
  let lock = select(max(lastLock - 1.0, 0.0), LOCKED_FRAMES, isThin(texel));
  let canLock = !isLost && max(speed, motion.ownSpeed) < LEAST_SPEED;
  let overlay = mix(last.y, overlayAt(texel), 1.0 / frames);
  return vec4f(frames + select(0.0, 64.0 * lock, canLock), overlay, motion.ownSpeed, sqrt(motion.nearest));
}
