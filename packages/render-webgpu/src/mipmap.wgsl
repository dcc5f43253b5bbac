// Halves a level with an exact box filter: along an odd side a texel covers parts of three, so that none is left out.
// The WebGL2 device does the same sum, which is what makes the two agree.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn halveAnyLevel(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let size = vec2i(textureDimensions(source));
  let halved = max(size / 2, vec2i(1));
  let taps = min(size, 2 + size % 2);
  let pixel = vec2i(position.xy);
  var sum = vec4f();
  for (var row = 0; row < taps.y; row++) {
    for (var column = 0; column < taps.x; column++) {
      let texel = pixel * 2 + vec2i(column, row);
      let overlap = min((pixel + 1) * size, (texel + 1) * halved) - max(pixel * size, texel * halved);
      let weight = vec2f(overlap) / vec2f(size);
      sum += textureLoad(source, texel, 0) * (weight.x * weight.y);
    }
  }
  return sum;
}

@group(0) @binding(1) var linear: sampler;

// Where no side is odd, one filtered read is the same sum.
@fragment
fn halveEvenLevel(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return textureSampleLevel(source, linear, position.xy * 2 / vec2f(textureDimensions(source)), 0);
}

// For a pass whose blending does all the work.
@fragment
fn addNothing() -> @location(0) vec4f {
  return vec4f();
}
