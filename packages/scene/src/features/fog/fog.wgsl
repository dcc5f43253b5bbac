// The rows are:
//   colour | 1 if it has a density
//   near | density, or 1 / (far - near) | height falloff | its height above the eye
fn applyFog(color: vec3f, fragment: Fragment) -> vec3f {
  let look = frameRows[fogRow()];
  let shape = frameRows[fogRow() + 1u];
  // Along the ray, not in depth, so that turning the camera moves nothing into or out of the fog.
  let path = max(-dot(fragment.fromEye, fragment.toEye) - shape.x, 0.0);

  // The mean of exp(-falloff x height) along the path, from its lower end so that nothing overflows.
  let rise = fragment.toEye.y * path;
  let lowest = (fragment.fromEye.y + min(rise, 0.0) - shape.w) * shape.z;
  let span = abs(rise) * shape.z;
  let thinning = select((1.0 - exp(-span)) / max(span, 0.01), 1.0 - 0.5 * span, span < 0.01);
  let thickness = path * shape.y * thinning * exp(min(-lowest, 40.0));
  let hidden = select(smoothstep(0.0, 1.0, thickness), 1.0 - exp(-thickness), look.w != 0.0);

  // What is behind has its fog already, so light that is added, or a filter, only fades away.
  let veil = select(look.rgb, vec3f(f32(isMultiplied)), isBlended && (isAdditive || isMultiplied));
  return color * (1.0 - hidden) + veil * hidden;
}
