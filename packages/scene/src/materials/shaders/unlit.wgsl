fn shade(fragment: Fragment, material: Material) -> vec4f {
  return material.color * fragment.color * sampleColorMap(fragment);
}
