// From linear light of any brightness to linear light from 0 to 1. Modes are numbered as in steps/view-binding.ts.

// Khronos PBR Neutral: colours stay as authored until they near white.
fn toneMapNeutral(light: vec3f) -> vec3f {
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

// Hill's fit to the ACES reference and output transforms, brightened by 1 / 0.6 as is usual on the web.
fn toneMapAces(light: vec3f) -> vec3f {
  const toRendering = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const toDisplay = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let color = toRendering * (light / 0.6);
  let curved = (color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.432951) + 0.238081);
  return saturate(toDisplay * curved);
}

// Sobotka's AgX in Rec. 2020 primaries, with Wrensch's polynomial for its contrast curve.
fn toneMapAgx(light: vec3f) -> vec3f {
  const toWideGamut = mat3x3f(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.088, 0.0433, 0.0113, 0.8956);
  const inset = mat3x3f(0.856627, 0.137319, 0.111898, 0.095121, 0.761242, 0.076799, 0.048252, 0.101439, 0.811302);
  const outset = mat3x3f(1.127101, -0.14133, -0.14133, -0.110607, 1.157824, -0.110607, -0.016494, -0.016494, 1.251936);
  const fromWideGamut = mat3x3f(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
  const darkestStop = -12.47393;
  const stopCount = 16.5;
  let level = saturate((log2(max(inset * (toWideGamut * light), vec3f(1e-10))) - darkestStop) / stopCount);
  let high = ((15.5 * level - 40.14) * level + 31.96) * level - 6.868;
  let curved = ((high * level + 0.4298) * level + 0.1191) * level - 0.00232;
  return saturate(fromWideGamut * pow(max(outset * curved, vec3f(0.0)), vec3f(2.2)));
}

fn toneMap(light: vec3f, mode: f32) -> vec3f {
  if (mode == 1.0) {
    return toneMapNeutral(light);
  }
  if (mode == 2.0) {
    return toneMapAces(light);
  }
  if (mode == 3.0) {
    return toneMapAgx(light);
  }
  return light;
}
