// What a PostEffect with `depth` can call. Where there is no opaque mesh, both give the far plane.

fn readFromEye(uv: vec2f) -> vec3f {
  let texel = vec2i(floor(uv * pictureSize()));
  return pointAt(texel, depthAt(texel));
}

// In metres, along the direction in which the eye looks.
fn readDepth(uv: vec2f) -> f32 {
  return dot(readFromEye(uv), view.forward);
}

// In the world.
fn readPosition(uv: vec2f) -> vec3f {
  return readFromEye(uv) + view.origin + view.anchor;
}
