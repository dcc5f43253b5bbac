// Finds where a pixel was in the last frame. Depth is 1 at the near plane, and 0 where there is no mesh.

// In pixels for each frame. Rounding stays below it.
const LEAST_SPEED = 0.02;

struct Motion {
  // In pixels: all of it, and the length of the part that is not due to the camera.
  velocity: vec2f,
  ownSpeed: f32,
  // The nearest and the farthest of the 3 x 3 pixels.
  nearest: f32,
  farthest: f32,
  // What the nearest would have been in the last frame.
  lastDepth: f32,
}

fn withinView(texel: vec2i) -> vec2i {
  return clamp(texel, vec2i(0), vec2i(textureDimensions(sceneDepth)) - 1);
}

fn depthAt(texel: vec2i) -> f32 {
  return textureLoad(sceneDepth, withinView(texel), 0);
}

// An edge belongs to what is in front, so a pixel moves as the nearest of its neighbours does.
fn findMotion(texel: vec2i) -> Motion {
  var front = texel;
  var nearest = depthAt(texel);
  var farthest = nearest;
  for (var index = 0; index < 9; index++) {
    let other = withinView(texel + vec2i(index % 3, index / 3) - 1);
    let depth = depthAt(other);
    farthest = min(farthest, depth);
    if (depth > nearest) {
      nearest = depth;
      front = other;
    }
  }

  // The sky has no mesh, but moves with the camera. The point is not divided, since it may be at infinity.
  let halfSize = vec2f(textureDimensions(sceneDepth)) * vec2f(0.5, -0.5);
  let point = view.fromClip * vec4f((vec2f(front) + 0.5 - abs(halfSize)) / halfSize, nearest, 1.0);
  let now = view.steadyToClip * point;
  let last = view.previousToClip * point;
  let moved = textureLoad(velocities, front, 0);
  let ofCamera = select(vec2f(30000.0), (now.xy / now.w - last.xy / last.w) * halfSize, last.w > 0.0);
  return Motion(select(ofCamera, moved.xy, moved.z > 0.0), moved.z, nearest, farthest, last.z / max(last.w, 1e-20));
}
