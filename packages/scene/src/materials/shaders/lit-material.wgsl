// What glTF's lit materials share. Each kind adds `describeReflectance`.

fn readNormalMap(fragment: Fragment, uv: vec2f, texel: vec4f, scale: f32) -> vec3f {
  let tilt = texel.xyz * 2.0 - 1.0;
  // A map of two channels, as in BC5, has no blue.
  let z = select(tilt.z, sqrt(max(1.0 - dot(tilt.xy, tilt.xy), 0.0)), texel.z == 0.0);
  return tiltNormal(fragment, uv, vec3f(tilt.xy * scale, z));
}

fn shade(fragment: Fragment, material: Material) -> vec4f {
  let base = material.color * fragment.color * sampleColorMap(fragment);
  var surface = createSurface(fragment);
  surface.color = base.rgb;
  surface.alpha = base.a;
  surface.emissive = material.emissive * material.emissiveIntensity * sampleEmissiveMap(fragment).rgb;
  if (hasNormalMap) {
    surface.normal = readNormalMap(fragment, uvOfNormalMap(fragment), sampleNormalMap(fragment), material.normalScale);
  }
  if (hasOcclusionMap) {
    surface.occlusion = mix(1.0, sampleOcclusionMap(fragment).r, material.occlusionStrength);
  }
  surface = describeReflectance(surface, fragment, material);
  // Points and lines without normals have no side to light.
  if (!hasNormals && !isTriangles) {
    return vec4f(surface.color + surface.emissive, surface.alpha);
  }
  return vec4f(lightSurface(surface, fragment), surface.alpha);
}
