fn describeReflectance(base: Surface, baseColor: vec3f, fragment: Fragment, material: Material) -> Surface {
  let texel = sampleMetallicRoughnessMap(fragment);
  let metallic = material.metallic * texel.b;
  var surface = base;
  surface.diffuse = baseColor * (1.0 - metallic);
  surface.specular = mix(base.specular, baseColor, metallic);
  surface.roughness = material.roughness * texel.g;
  return surface;
}
