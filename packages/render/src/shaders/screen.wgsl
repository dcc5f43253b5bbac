// The stages of a screen shader: one triangle that covers the rectangle, at the far plane.

struct Pixel {
  uv: vec2f,
  position: vec2f,
  row: u32,
}

struct ScreenVaryings {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat) row: u32,
}

// The pass's row arrives as its one instance's number, which spares each pass a uniform buffer.
@vertex
fn vertexMain(@builtin(vertex_index) corner: u32, @location(15) row: u32) -> ScreenVaryings {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
  return ScreenVaryings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, row);
}

fn paintForTarget(varyings: ScreenVaryings, isCopy: bool) -> vec4f {
  isDisplayCopy = isCopy;
  let color = paint(Pixel(varyings.uv, varyings.clip.xy, varyings.row));
  if (!isTargetEncoded) {
    return color;
  }
  // The curve is for straight colour. A glow has more light than alpha, and covers as much as it is bright.
  let coverage = clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
  return vec4f(encodeForTarget(color.rgb / coverage) * coverage, color.a);
}
