// Sobotka's AgX in Rec. 2020 primaries, with Wrensch's polynomial for its contrast curve.
fn toneCurve(light: vec3f) -> vec3f {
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
