// Copies the finished picture to the canvas, which takes sRGB values.
@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragmentMain(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let light = textureLoad(picture, vec2i(pixel.xy), 0).rgb;
  return vec4f(select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308)), 1.0);
}
