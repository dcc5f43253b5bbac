// KHR_materials_anisotropy: the specular layer is rougher along one direction of the surface than across it.

struct Grain {
  strength: f32,
  along: vec3f,
  across: vec3f,
}

var<private> grain: Grain;

fn readAnisotropy(surface: Surface, fragment: Fragment, material: Material) {
  var direction = vec2f(1.0, 0.0);
  // Without tangents, the frame is that of the normal map, or else of the layer's own.
  let uv = select(uvOfAnisotropyMap(fragment), uvOfNormalMap(fragment), hasNormalMap);
  grain.strength = material.anisotropy;
  if (hasAnisotropyMap) {
    let texel = sampleAnisotropyMap(fragment);
    direction = texel.rg * 2.0 - 1.0;
    grain.strength *= texel.b;
  }
  let sine = sin(material.anisotropyRotation);
  let cosine = cos(material.anisotropyRotation);
  let turned = mat2x2f(cosine, sine, -sine, cosine) * direction;
  grain.across = safeNormalize(cross(surface.normal, tiltNormal(fragment, uv, vec3f(turned, 0.0))));
  grain.along = cross(grain.across, surface.normal);
  // With neither tangents nor texture coordinates there is no direction.
  if (dot(grain.across, grain.across) < 0.5) {
    grain.strength = 0.0;
  }
}

fn baseLobe(surface: Surface, toEye: vec3f, toLight: vec3f) -> f32 {
  if (grain.strength == 0.0) {
    return specularLobe(surface.normal, surface.roughness, toEye, toLight);
  }
  let alpha = surface.roughness * surface.roughness;
  let stretch = vec3f(mix(alpha, 1.0, grain.strength * grain.strength), alpha, 1.0);
  let frame = mat3x3f(grain.along, grain.across, surface.normal);
  let eye = toEye * frame;
  let light = toLight * frame;
  let slope = safeNormalize(eye + light) / stretch;
  let spread = dot(slope, slope);
  let masking = saturate(light.z) * length(eye * stretch) + saturate(eye.z) * length(light * stretch);
  return saturate(light.z) / max(2.0 * PI * stretch.x * stretch.y * spread * spread * masking, 1e-12);
}

// An environment is blurred alike in all directions, so it is looked up as if the surface were made of grooves.
fn bendNormal(surface: Surface, toEye: vec3f) -> vec3f {
  let grooveNormal = safeNormalize(toEye - grain.across * dot(toEye, grain.across));
  let flatness = 1.0 - grain.strength * (1.0 - surface.roughness);
  return safeNormalize(mix(grooveNormal, surface.normal, pow(flatness, 4.0)));
}
