// Reads the depth of the view's opaque meshes, which is 0 where there is none.

fn depthAt(texel: vec2i) -> f32 {
  return textureLoad(viewDepth, clamp(texel, vec2i(0), vec2i(textureDimensions(viewDepth)) - 1), 0);
}

// The point at a pixel's middle and a depth, relative to the eye. Under an infinite far plane, depth 0 is merely very far.
fn pointAt(texel: vec2i, depth: f32) -> vec3f {
  let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(viewDepth));
  let point = view.fromClip * vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, depth, 1.0);
  return point.xyz / max(point.w, 1e-9);
}
