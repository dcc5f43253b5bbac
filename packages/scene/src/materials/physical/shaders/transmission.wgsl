// KHR_materials_transmission and KHR_materials_volume: light passes through where it would have been scattered.

struct Passage {
  share: f32,
  // The way that the eye's ray goes on, and how far inside.
  direction: vec3f,
  span: f32,
  // What the volume lets through on that way.
  transmittance: vec3f,
  // Facets bend nothing at an index of 1, and by their full roughness from 1.5.
  bending: f32,
  blur: f32,
}

var<private> passage: Passage;

// The world length of one unit of the mesh's own space, in a world direction.
fn worldScaleAlong(slot: u32, direction: vec3f) -> f32 {
  let rowX = transforms[slot * 3u].xyz;
  let rowY = transforms[slot * 3u + 1u].xyz;
  let rowZ = transforms[slot * 3u + 2u].xyz;
  let adjugate = mat3x3f(cross(rowY, rowZ), cross(rowZ, rowX), cross(rowX, rowY));
  return abs(dot(rowX, adjugate[0])) / max(length(adjugate * direction), 1e-18);
}

fn readTransmission(surface: Surface, fragment: Fragment, material: Material) {
  let ior = indexOfRefraction(material);
  let thickness = material.thickness * sampleThicknessMap(fragment).g;
  passage.share = material.transmission * sampleTransmissionMap(fragment).r;
  // A shadow map knows no shades, so glass counts as a blended surface does: by what it mostly is.
  if (isShadowPass && passage.share * (1.0 - surface.metallic) * largest(surface.color) > 0.5) {
    discard;
  }
  passage.direction = select(-fragment.toEye, refract(-fragment.toEye, surface.normal, 1.0 / ior), thickness > 0.0);
  passage.span = thickness * worldScaleAlong(fragment.slot, passage.direction);
  passage.bending = saturate(2.0 * ior - 2.0);
  passage.blur = surface.roughness * passage.bending;
  passage.transmittance = vec3f(1.0);
  if (material.attenuationDistance > 0.0) {
    let color = clamp(material.attenuationColor, vec3f(1e-30), vec3f(1.0));
    passage.transmittance = pow(color, vec3f(passage.span / material.attenuationDistance));
  }
}

fn transmitAmbient(gathered: vec3f, fragment: Fragment, ambient: Ambient) -> vec3f {
  let behind = lightBehind(fragment.fromEye + passage.direction * passage.span, passage.blur);
  // Where the view has no background, the surroundings show instead.
  let surroundings = ambientSpecular(ambient, passage.direction, passage.blur) * saturate(1.0 - behind.a);
  return mix(gathered, (behind.rgb + surroundings) * passage.transmittance, passage.share);
}

// A light behind the surface shines through as its mirror image would be reflected.
fn transmitDirect(scattered: f32, surface: Surface, boundary: Boundary, toEye: vec3f, toLight: vec3f) -> vec3f {
  let toImage = reflect(toLight, surface.normal);
  let fresnel = directFresnel(boundary, schlickWeight(dot(toEye, safeNormalize(toEye + toImage))));
  let lobe = specularLobe(surface.normal, max(surface.roughness * sqrt(passage.bending), 0.045), toEye, toImage);
  return mix(vec3f(scattered), (1.0 - largest(fresnel)) * lobe * passage.transmittance, passage.share);
}
