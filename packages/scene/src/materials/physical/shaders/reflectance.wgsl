// Takes the place of metallic-roughness.wgsl, and adds what a non-metal mirrors.
fn describeReflectance(base: Surface, fragment: Fragment, material: Material) -> Surface {
  let texel = sampleMetallicRoughnessMap(fragment);
  let ior = indexOfRefraction(material);
  let amplitude = (ior - 1.0) / (ior + 1.0);
  let specularColor = material.specularColor * sampleSpecularColorMap(fragment).rgb;
  var surface = base;
  surface.metallic = material.metallic * texel.b;
  surface.roughness = material.roughness * texel.g;
  surface.specular = saturate(amplitude * amplitude * specularColor) * material.specular * sampleSpecularMap(fragment).a;
  return surface;
}
