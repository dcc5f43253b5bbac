fn normalOutput(fragment: Fragment, color: vec4f) -> vec4f {
  let layer = specularLayer;
  var stored = vec4f(encodeNormal(fragment.normal), 1.0, 0.0);
  if (dot(layer.normal, layer.normal) > 0.0) {
    // Fog hides a reflection as it does the rest of the surface.
    let seen = applyFog(layer.reflectance, fragment) - applyFog(vec3f(0.0), fragment);
    stored = vec4f(encodeNormal(layer.normal), layer.roughness, saturate(max(seen.r, max(seen.g, seen.b))));
  }
  return select(vec4f(0.0), stored, all(isSane(stored)));
}
