fn describeReflectance(base: Surface, fragment: Fragment, material: Material) -> Surface {
  let texel = sampleMetallicRoughnessMap(fragment);
  var surface = base;
  surface.metallic = material.metallic * texel.b;
  surface.roughness = material.roughness * texel.g;
  return surface;
}
