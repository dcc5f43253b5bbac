// Hill's fit to the ACES reference and output transforms, brightened by 1 / 0.6 as is usual on the web.
fn toneCurve(light: vec3f) -> vec3f {
  const toRendering = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const toDisplay = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let color = toRendering * (light / 0.6);
  let curved = (color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.432951) + 0.238081);
  return saturate(toDisplay * curved);
}
