// The scene's lights on a mix of a metal and a non-metal, which is Lambert diffuse under a specular layer. The two are
// lit apart, since a surface with their mean reflectance would lose light.

// The light that a surface sends to the eye: its own, and that from all of the view's lights.
fn lightSurface(surface: Surface, fragment: Fragment) -> vec3f {
  let toEye = fragment.toEye;
  let normal = surface.normal;
  let roughness = filterRoughness(surface.roughness, fragment);
  let integral = integrateLobe(dot(normal, toEye), roughness);
  let diffuse = surface.color * (1.0 - surface.metallic);
  var lights = findLights(fragment);

  let share = mirroredShare(surface.specular, 1.0, integral);
  let mirrored = mix(share, mirroredShare(surface.color, 1.0, integral), surface.metallic);
  var total = mirrored * gatherLobe(lights.ambient, normal, roughness, toEye);
  total += (1.0 - share) * diffuse * ambientDiffuse(lights.ambient, normal);
  let occlusion = surface.occlusion * screenOcclusion(fragment);
  total *= occlusion;
  specularLayer = SpecularLayer(normal, roughness, mirrored * occlusion);

  let gain = bounceGain(surface.specular, integral);
  let metalGain = bounceGain(surface.color, integral);
  loop {
    if (tryNextLight(&lights)) {
      let light = readLight(lights, fragment);
      let weight = schlickWeight(dot(toEye, safeNormalize(toEye + light.toLight)));
      let fresnel = mix(surface.specular, vec3f(1.0), weight);
      let highlight = mix(fresnel * gain, mix(surface.color, vec3f(1.0), weight) * metalGain, surface.metallic);
      let scattered = (1.0 - fresnel) * diffuse * (saturate(dot(normal, light.toLight)) / PI);
      total += light.color * (scattered + highlight * specularLobe(normal, roughness, toEye, light.toLight));
    }
    continuing {
      break if isPastLastLight(lights);
    }
  }
  return total + surface.emissive;
}
