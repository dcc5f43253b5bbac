// Runs the user's surface function, under the name that user-code.ts gives it.
fn shade(fragment: Fragment, material: Material) -> vec4f {
  var surface = surface_(fragment, material);
  surface.color *= fragment.color.rgb;
  surface.normal = safeNormalize(surface.normal);
  surface.metallic = saturate(surface.metallic);
  var light = surface.color + surface.emissive;
  // Points and lines without normals have no side to light.
  if (isLit && (hasNormals || isTriangles)) {
    light = lightSurface(surface, fragment);
  }
  return vec4f(light, surface.alpha * fragment.color.a);
}
