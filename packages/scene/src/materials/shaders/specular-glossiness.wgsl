fn describeReflectance(base: Surface, fragment: Fragment, material: Material) -> Surface {
  let texel = sampleSpecularGlossinessMap(fragment);
  let specular = material.specular * texel.rgb;
  var surface = base;
  // What is not lit mirrors nothing, and so keeps all of its colour.
  if (hasNormals || isTriangles) {
    surface.color *= 1.0 - max(specular.r, max(specular.g, specular.b));
  }
  surface.specular = specular;
  surface.roughness = 1.0 - material.glossiness * texel.a;
  return surface;
}
