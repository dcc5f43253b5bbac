// The scene's lights on a surface: Lambert diffuse under a GGX specular layer, as in glTF's appendix B.

const PI = 3.14159265;
// Smoother than this, a highlight is smaller than a pixel and its peak overflows a half float.
const MINIMUM_ROUGHNESS = 0.0525;

struct Surface {
  diffuse: vec3f,
  // The share of light that is mirrored head-on.
  specular: vec3f,
  roughness: f32,
  normal: vec3f,
  // The share of ambient light that arrives.
  occlusion: f32,
}

// White plastic, facing as the geometry does.
fn createSurface(fragment: Fragment) -> Surface {
  return Surface(vec3f(1.0), vec3f(0.04), 0.5, fragment.normal, 1.0);
}

// The light that leaves towards the eye for each unit that arrives from one direction.
fn reflectDirect(surface: Surface, toEye: vec3f, toLight: vec3f) -> vec3f {
  let halfway = safeNormalize(toEye + toLight);
  let lightCosine = saturate(dot(surface.normal, toLight));
  let eyeCosine = saturate(dot(surface.normal, toEye));
  let halfwayCosine = saturate(dot(surface.normal, halfway));
  let alpha = surface.roughness * surface.roughness;
  let alphaSquared = alpha * alpha;

  let spread = halfwayCosine * halfwayCosine * (alphaSquared - 1.0) + 1.0;
  let distribution = alphaSquared / (PI * spread * spread);
  let eyeMasking = lightCosine * sqrt(mix(eyeCosine * eyeCosine, 1.0, alphaSquared));
  let lightMasking = eyeCosine * sqrt(mix(lightCosine * lightCosine, 1.0, alphaSquared));
  let visibility = 0.5 / max(eyeMasking + lightMasking, 1e-6);
  let grazing = 1.0 - saturate(dot(toEye, halfway));
  let grazingSquared = grazing * grazing;
  let fresnel = mix(surface.specular, vec3f(1.0), grazingSquared * grazingSquared * grazing);

  return ((1.0 - fresnel) * surface.diffuse / PI + fresnel * (distribution * visibility)) * lightCosine;
}

// The light that leaves towards the eye under ambient lights and the environment.
fn reflectAmbient(surface: Surface, toEye: vec3f, ambient: Ambient) -> vec3f {
  // Karis's fit to the specular layer's integral over the hemisphere, as a scale and a bias on its head-on share.
  let fit = surface.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
  let falloff = min(fit.x * fit.x, exp2(-9.28 * saturate(dot(surface.normal, toEye)))) * fit.x + fit.y;
  let integral = vec2f(-1.04, 1.04) * falloff + fit.zw;
  // Light that bounces more than once between facets is given back, so that rough metals do not darken.
  let singleBounce = surface.specular * integral.x + integral.y;
  let mirrored = saturate(singleBounce * (1.0 + surface.specular * (1.0 / (integral.x + integral.y) - 1.0)));

  let mirror = normalize(mix(reflect(-toEye, surface.normal), surface.normal, pow(surface.roughness, 4.0)));
  let specularLight = ambientSpecular(ambient, mirror, surface.roughness);
  return (mirrored * specularLight + (1.0 - mirrored) * surface.diffuse * ambientDiffuse(ambient, surface.normal)) * surface.occlusion;
}

// The light that a surface sends to the eye from all of the view's lights.
fn lightSurface(described: Surface, fragment: Fragment) -> vec3f {
  var surface = described;
  surface.roughness = clamp(surface.roughness, MINIMUM_ROUGHNESS, 1.0);
  surface.occlusion *= screenOcclusion(fragment);
  var lights = findLights(fragment);
  var total = reflectAmbient(surface, fragment.toEye, lights.ambient);
  while (nextLight(&lights)) {
    let light = readLight(lights, fragment);
    total += light.color * reflectDirect(surface, fragment.toEye, light.toLight);
  }
  return total;
}
