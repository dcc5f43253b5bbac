const GLOW = 0.0;
const DISC = 1.0;

// The emitter's first custom value is its form.
fn shade(fragment: Fragment, material: Material) -> vec4f {
  let color = material.color * fragment.color;
  if (hasColorMap) {
    return color * sampleColorMap(fragment);
  }
  let radius = length(fragment.uv * 2.0 - 1.0);
  let rim = saturate((1.0 - radius) / max(fwidth(radius), 1e-6));
  let inside = saturate(1.0 - radius * radius);
  let form = fragment.custom.x;
  let coverage = select(select(1.0, rim, form == DISC), inside * inside * inside, form == GLOW);
  return vec4f(color.rgb, color.a * coverage);
}
