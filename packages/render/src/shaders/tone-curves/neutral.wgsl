// Khronos PBR Neutral: colours stay as authored until they near white.
fn toneCurve(light: vec3f) -> vec3f {
  const fresnel = 0.04;
  const knee = 0.8 - fresnel;
  const desaturation = 0.15;
  let darkest = min(light.r, min(light.g, light.b));
  let color = light - select(fresnel, darkest - darkest * darkest / (4.0 * fresnel), darkest < 2.0 * fresnel);
  let peak = max(color.r, max(color.g, color.b));
  if (peak <= knee) {
    return color;
  }
  let newPeak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3f(newPeak), color * (newPeak / peak), 1.0 / (desaturation * (peak - newPeak) + 1.0));
}
