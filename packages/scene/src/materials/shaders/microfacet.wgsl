// A GGX specular layer with height-correlated masking, as in glTF's appendix B.

const PI = 3.14159265;

// Where the geometry curves within a pixel, so does a highlight spread: otherwise it would sparkle.
fn filterRoughness(roughness: f32, fragment: Fragment) -> f32 {
  var curvature = 0.0;
  if (hasNormals) {
    let viewAxes = mat3x3f(safeNormalize(view.fromClip[0].xyz), safeNormalize(view.fromClip[1].xyz), view.forward);
    let turn = max(abs(dpdx(fragment.normal) * viewAxes), abs(dpdy(fragment.normal) * viewAxes));
    curvature = max(turn.x, max(turn.y, turn.z));
  }
  // Smoother than this, a punctual light's highlight would be too small to see.
  return min(max(roughness, 0.045) + curvature, 1.0);
}

// How far Fresnel reflection has risen from its head-on share to its grazing one.
fn schlickWeight(cosine: f32) -> f32 {
  let grazing = 1.0 - saturate(cosine);
  let squared = grazing * grazing;
  return squared * squared * grazing;
}

// What white facets send to the eye in one bounce, for each unit of light from one direction.
fn specularLobe(normal: vec3f, roughness: f32, toEye: vec3f, toLight: vec3f) -> f32 {
  let halfway = safeNormalize(toEye + toLight);
  let lightCosine = saturate(dot(normal, toLight));
  let eyeCosine = saturate(dot(normal, toEye));
  let alphaSquared = pow(roughness, 4.0);
  // One less the squared cosine would lose its digits at the centre of a highlight.
  let sine = cross(normal, halfway);
  let spread = mix(alphaSquared, 1.0, dot(sine, sine));
  let eyeMasking = lightCosine * sqrt(mix(eyeCosine * eyeCosine, 1.0, alphaSquared));
  let lightMasking = eyeCosine * sqrt(mix(lightCosine * lightCosine, 1.0, alphaSquared));
  return alphaSquared * lightCosine / (2.0 * PI * spread * spread * max(eyeMasking + lightMasking, 1e-6));
}

// The lobe's integral over all lights, and the part of that which `schlickWeight` keeps. Both are least-squares fits.
fn integrateLobe(eyeCosine: f32, roughness: f32) -> vec2f {
  let cosine = saturate(eyeCosine);
  let alpha = roughness * roughness;
  let sum = cosine + 0.9866 * alpha;
  let overlap = alpha * cosine / sum;
  let lostAtHorizon = overlap * overlap * ((1.825 / sum + 12.68 * overlap) / sum - 2.382);
  let lost = lostAtHorizon + alpha * alpha * (3.579 * overlap / sum + 1.014 * alpha * cosine * cosine);
  let nearHorizon = 0.6461 * alpha / (cosine * cosine + 0.825 * alpha * alpha);
  let damping = 1.0 + alpha * (36.93 * alpha + 3.258 + nearHorizon);
  return vec2f(1.0 / (1.0 + lost), schlickWeight(cosine / (1.0 + 1.425 * alpha)) / damping);
}

// Scales a punctual light's highlight to give back what bounces more than once between facets (Turquin 2019).
fn bounceGain(headOn: vec3f, integral: vec2f) -> vec3f {
  return 1.0 + headOn * (1.0 / integral.x - 1.0);
}

// The share of light from all around that is mirrored, after any number of bounces (Fdez-Aguera 2019).
fn mirroredShare(headOn: vec3f, grazing: f32, integral: vec2f) -> vec3f {
  let oneBounce = headOn * (integral.x - integral.y) + grazing * integral.y;
  return oneBounce / (1.0 - (1.0 - integral.x) * mix(min(headOn, vec3f(1.0)), vec3f(1.0), 1.0 / 21.0));
}

// The ambient light in the lobe, which leans towards the normal as it widens.
fn gatherLobe(ambient: Ambient, normal: vec3f, roughness: f32, toEye: vec3f) -> vec3f {
  return ambientSpecular(ambient, safeNormalize(mix(reflect(-toEye, normal), normal, pow(roughness, 4.0))), roughness);
}
