@group(0) @binding(0) var source: texture_depth_multisampled_2d;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copyFirstSample(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
  return textureLoad(source, vec2i(pixel.xy), 0);
}
