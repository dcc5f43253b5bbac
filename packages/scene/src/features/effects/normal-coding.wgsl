// A normal is stored as its stereographic projection in the view's axes. That has no seam where the eye can see one, so
// it can be averaged, as multisampling does.

// Right, up and towards the eye.
fn normalAxes() -> mat3x3f {
  let back = -safeNormalize(view.forward);
  let right = safeNormalize(view.fromClip[0].xyz);
  return mat3x3f(right, cross(back, right), back);
}

fn encodeNormal(normal: vec3f) -> vec2f {
  let inView = normal * normalAxes();
  return inView.xy / max(1.0 + inView.z, 1e-3);
}

fn decodeNormal(stored: vec2f) -> vec3f {
  let squared = dot(stored, stored);
  return normalAxes() * vec3f(2.0 * stored, 1.0 - squared) / (1.0 + squared);
}
