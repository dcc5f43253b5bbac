// KHR_materials_clearcoat: a second specular layer, of index 1.5, over all the others and over emission.

const COAT_HEAD_ON = 0.04;

struct Coat {
  strength: f32,
  roughness: f32,
  normal: vec3f,
  // The share of what lies under it that shows.
  clarity: f32,
}

var<private> coat: Coat;

fn readClearcoat(fragment: Fragment, material: Material) {
  coat.strength = material.clearcoat * sampleClearcoatMap(fragment).r;
  coat.roughness = filterRoughness(material.clearcoatRoughness * sampleClearcoatRoughnessMap(fragment).g, fragment);
  coat.normal = fragment.normal;
  if (hasClearcoatNormalMap) {
    let texel = sampleClearcoatNormalMap(fragment);
    coat.normal = readNormalMap(fragment, uvOfClearcoatNormalMap(fragment), texel, material.clearcoatNormalScale);
  }
  coat.clarity = 1.0 - coat.strength * mix(COAT_HEAD_ON, 1.0, schlickWeight(dot(coat.normal, fragment.toEye)));
}

fn coatAmbient(under: vec3f, toEye: vec3f, ambient: Ambient, occlusion: f32) -> vec3f {
  let integral = integrateLobe(dot(coat.normal, toEye), coat.roughness);
  let share = mix(integral.y, integral.x, COAT_HEAD_ON) * coat.strength * occlusion;
  // The layer that counts is the one with the clearer reflection.
  specularLayer.reflectance *= coat.clarity;
  if (share * pow(specularLayer.roughness, 4.0) > largest(specularLayer.reflectance) * pow(coat.roughness, 4.0)) {
    specularLayer = SpecularLayer(coat.normal, coat.roughness, vec3f(share));
  }
  return under * coat.clarity + share * gatherLobe(ambient, coat.normal, coat.roughness, toEye);
}

fn coatDirect(under: vec3f, toEye: vec3f, toLight: vec3f) -> vec3f {
  let fresnel = mix(COAT_HEAD_ON, 1.0, schlickWeight(dot(toEye, safeNormalize(toEye + toLight))));
  return under * coat.clarity + coat.strength * fresnel * specularLobe(coat.normal, coat.roughness, toEye, toLight);
}
