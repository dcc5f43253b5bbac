fn applyFog(color: vec3f, fragment: Fragment) -> vec3f {
  let fog = readFogSettings(fogRow());
  // Along the ray, not in depth, so that turning the camera moves nothing into or out of the fog.
  let path = max(-dot(fragment.fromEye, fragment.toEye) - fog.near, 0.0);

  // The mean of exp(-falloff x height) along the path, from its lower end so that nothing overflows.
  let rise = fragment.toEye.y * path;
  let lowest = (fragment.fromEye.y + min(rise, 0.0) - fog.heightAboveEye) * fog.heightFalloff;
  let span = abs(rise) * fog.heightFalloff;
  let thinning = select((1.0 - exp(-span)) / max(span, 0.01), 1.0 - 0.5 * span, span < 0.01);
  let thickness = path * fog.rate * thinning * exp(min(-lowest, 40.0));
  let hidden = select(smoothstep(0.0, 1.0, thickness), 1.0 - exp(-thickness), fog.hasDensity);

  // What is behind has its fog already, so light that is added, or a filter, only fades away.
  let veil = select(fog.color, vec3f(f32(isMultiplied)), isBlended && (isAdditive || isMultiplied));
  return color * (1.0 - hidden) + veil * hidden;
}
