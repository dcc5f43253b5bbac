// Reads an equirectangular texture, whatever wrapping its sampler has.
fn readPanorama(direction: vec3f, level: f32) -> vec3f {
  const halfTurn = 3.14159265;
  // GPUs disagree on atan2 of an exact zero, and the atlas's middle lines are full of them.
  let flat = select(direction.xz, vec2f(1e-9), abs(direction.xz) < vec2f(1e-9));
  let around = atan2(flat.y, flat.x);
  let up = atan2(direction.y, length(flat));
  let uv = vec2f(0.5 + 0.5 * around / halfTurn, 0.5 - up / halfTurn);
  let size = max(vec2f(textureDimensions(panorama)) * exp2(-ceil(level)), vec2f(1.0));
  let inside = clamp(uv, 0.5 / size, 1.0 - 0.5 / size);
  var light = textureSampleLevel(panorama, panoramaSampler, inside, level).rgb;
  let pastEdge = abs(uv.x - inside.x) * size.x;
  if (pastEdge > 0.0) {
    light = mix(light, textureSampleLevel(panorama, panoramaSampler, vec2f(1.0 - inside.x, inside.y), level).rgb, pastEdge);
  }
  // One infinite pixel would spread over every level.
  return select(vec3f(65000.0), max(light, vec3f(0.0)), light < vec3f(65000.0));
}
