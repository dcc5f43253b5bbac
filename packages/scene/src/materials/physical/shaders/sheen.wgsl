// KHR_materials_sheen: Estevez and Kulla's "Charlie" fibres with Ashikhmin's visibility. The base loses what they reflect.

struct Sheen {
  color: vec3f,
  roughness: f32,
  // `integrateSheen` towards the eye.
  albedo: f32,
}

var<private> sheen: Sheen;

// The share of light from all around that white fibres send in one direction: a least-squares fit.
fn integrateSheen(cosine: f32, roughness: f32) -> f32 {
  let falloff = 1.568 + (0.7157 + 0.6422 * cosine) / roughness - 1.517 * roughness - 0.3712 * cosine;
  return min(exp(0.3489 - 1.172 * roughness + 0.03269 / roughness - cosine * falloff), 1.0);
}

fn readSheen(surface: Surface, fragment: Fragment, material: Material) {
  sheen.color = saturate(material.sheenColor * sampleSheenColorMap(fragment).rgb);
  // Smoother than this, the glow is a line thinner than a pixel.
  sheen.roughness = max(material.sheenRoughness * sampleSheenRoughnessMap(fragment).a, 0.07);
  sheen.albedo = integrateSheen(saturate(dot(surface.normal, fragment.toEye)), sheen.roughness);
}

fn sheenAmbient(under: vec3f, gathered: vec3f) -> vec3f {
  return under * (1.0 - largest(sheen.color) * sheen.albedo) + sheen.color * sheen.albedo * gathered;
}

fn sheenDirect(under: vec3f, normal: vec3f, toEye: vec3f, toLight: vec3f) -> vec3f {
  let lightCosine = saturate(dot(normal, toLight));
  let eyeCosine = saturate(dot(normal, toEye));
  let sine = length(cross(normal, safeNormalize(toEye + toLight)));
  let sharpness = 1.0 / (sheen.roughness * sheen.roughness);
  let distribution = (2.0 + sharpness) * pow(max(sine, 1e-6), sharpness) / (2.0 * PI);
  let visibility = 1.0 / max(4.0 * (lightCosine + eyeCosine - lightCosine * eyeCosine), 1.0);
  let albedo = max(sheen.albedo, integrateSheen(lightCosine, sheen.roughness));
  return under * (1.0 - largest(sheen.color) * albedo) + sheen.color * (distribution * visibility * lightCosine);
}
