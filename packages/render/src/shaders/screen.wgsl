// The entry points of a screen shader: one triangle that covers the rectangle, at the far plane.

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

@fragment
fn fragmentMain(varyings: ScreenVaryings) -> PassColors {
  let pixel = Pixel(varyings.uv, varyings.clip.xy, varyings.row);
  let color = paint(pixel);
  if (hasDisplayCopy) {
    isDisplayCopy = true;
    return toPassColors(color, paint(pixel));
  }
  return toPassColors(color, color);
}
