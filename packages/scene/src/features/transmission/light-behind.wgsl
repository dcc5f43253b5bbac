// Reads the picture of what lies behind transmissive surfaces.

// A cubic B-spline over 4 x 4 texels, from four linear reads. One linear read would show a small level's squares.
fn readBehindLevel(uv: vec2f, level: f32) -> vec4f {
  let size = max(floor(readTransmissionSettings(transmissionRow()).size / exp2(level)), vec2f(1.0));
  let position = uv * size - 0.5;
  let past = fract(position);
  let before = 1.0 - past;
  let firstWeight = before * before * before / 6.0;
  let lastWeight = past * past * past / 6.0;
  let lowWeight = firstWeight + 2.0 / 3.0 - past * past * (1.0 - 0.5 * past);
  let centre = position - past + 0.5;
  let low = (centre - firstWeight / lowWeight) / size;
  let high = (centre + 1.0 + lastWeight / (1.0 - lowWeight)) / size;
  let top = mix(readBehindAt(high.x, low.y, level), readBehindAt(low.x, low.y, level), lowWeight.x);
  let bottom = mix(readBehindAt(high.x, high.y, level), readBehindAt(low.x, high.y, level), lowWeight.x);
  return mix(bottom, top, lowWeight.y);
}

fn readBehindAt(across: f32, down: f32, level: f32) -> vec4f {
  return textureSampleLevel(transmissionImage, transmissionImageSampler, vec2f(across, down), level);
}

// The premultiplied light that the eye sees towards a point, with a blur from 0 to 1.
fn lightBehind(fromEye: vec3f, blur: f32) -> vec4f {
  let clip = view.toClip * vec4f(fromEye, 1.0);
  let uv = saturate(clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5);
  let level = blur * log2(readTransmissionSettings(transmissionRow()).size.x);
  let light = mix(readBehindLevel(uv, floor(level)), readBehindLevel(uv, floor(level) + 1.0), fract(level));
  // The picture is exposed already, and the surface will be again.
  return vec4f(light.rgb / max(view.exposure, 1e-12), light.a);
}
