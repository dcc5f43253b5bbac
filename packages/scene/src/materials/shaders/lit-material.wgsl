// What glTF's lit materials share. Each kind adds `describeReflectance`.

// Tilts the normal by a tangent-space normal from a map at `uv`, in which +X is right and +Y is up in the image.
fn tiltNormal(fragment: Fragment, uv: vec2f, tilt: vec3f) -> vec3f {
  // The frame is that of the front face; a back face gets the opposite of the result.
  let side = select(-1.0, 1.0, fragment.frontFacing);
  let normal = fragment.normal * side;
  var tangent = fragment.tangent.xyz;
  var handedness = fragment.tangent.w;
  if (!hasTangents) {
    let uvAcross = dpdx(uv);
    let uvDown = dpdy(uv);
    let positionAcross = dpdx(fragment.fromEye);
    let positionDown = dpdy(fragment.fromEye);
    let orientation = sign(uvAcross.x * uvDown.y - uvDown.x * uvAcross.y);
    tangent = (positionAcross * uvDown.y - positionDown * uvAcross.y) * orientation;
    let imageUp = (positionAcross * uvDown.x - positionDown * uvAcross.x) * orientation;
    handedness = dot(cross(normal, tangent), imageUp);
  }
  tangent = safeNormalize(tangent - normal * dot(normal, tangent));
  let bitangent = cross(normal, tangent) * select(1.0, -1.0, handedness < 0.0);
  return safeNormalize(tangent * tilt.x + bitangent * tilt.y + normal * tilt.z) * side;
}

fn shade(fragment: Fragment, material: Material) -> vec4f {
  let base = material.color * fragment.color * sampleColorMap(fragment);
  let emissive = material.emissive * material.emissiveIntensity * sampleEmissiveMap(fragment).rgb;
  var light = base.rgb;
  // Points and lines without normals have no side to light.
  if (hasNormals || isTriangles) {
    var surface = describeReflectance(createSurface(fragment), base.rgb, fragment, material);
    if (hasNormalMap) {
      let texel = sampleNormalMap(fragment).xyz * 2.0 - 1.0;
      let tilt = vec3f(texel.xy * material.normalScale, texel.z);
      surface.normal = tiltNormal(fragment, uvOfNormalMap(fragment), tilt);
    }
    surface.occlusion = mix(1.0, sampleOcclusionMap(fragment).r, material.occlusionStrength);
    light = lightSurface(surface, fragment);
  }
  return vec4f(light + emissive, base.a);
}
