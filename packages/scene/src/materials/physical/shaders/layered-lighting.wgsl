// Takes the place of lighting.wgsl. From the bottom: diffuse or transmission, the specular layer with its film and its
// anisotropy, sheen, and clearcoat. A layer that is off has functions that change nothing: see layers.ts.

// A thin film's share of the surface, and what it reflects over each kind of base.
struct Film {
  strength: f32,
  overNonMetal: vec3f,
  overMetal: vec3f,
}

// The specular layer over one kind of base.
struct Boundary {
  headOn: vec3f,
  grazing: f32,
  film: vec3f,
  filmStrength: f32,
}

fn largest(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

// glTF's 0 stands for an infinite index.
fn indexOfRefraction(material: Material) -> f32 {
  return select(material.ior, 1e5, material.ior == 0.0);
}

fn directFresnel(boundary: Boundary, weight: f32) -> vec3f {
  return mix(mix(boundary.headOn, vec3f(boundary.grazing), weight), boundary.film, boundary.filmStrength);
}

fn ambientShare(boundary: Boundary, eyeCosine: f32, integral: vec2f) -> vec3f {
  // The head-on share for which Schlick's curve passes through what the film reflects at this angle.
  let weight = min(schlickWeight(eyeCosine), 0.9999);
  let filmHeadOn = (boundary.film - weight) / (1.0 - weight);
  return saturate(mirroredShare(mix(boundary.headOn, filmHeadOn, boundary.filmStrength), boundary.grazing, integral));
}

fn lightSurface(described: Surface, fragment: Fragment) -> vec3f {
  let material = readMaterial(fragment.materialRow);
  let specularWeight = material.specular * sampleSpecularMap(fragment).a;
  var surface = described;
  surface.roughness = filterRoughness(surface.roughness, fragment);
  surface.occlusion *= screenOcclusion(fragment);

  readTransmission(surface, fragment, material);
  readAnisotropy(surface, fragment, material);
  readSheen(surface, fragment, material);
  readClearcoat(fragment, material);
  let film = readFilm(surface, fragment, material);
  let nonMetal = Boundary(surface.specular, specularWeight, film.overNonMetal, film.strength);
  let metal = Boundary(surface.color, 1.0, film.overMetal, film.strength);

  let toEye = fragment.toEye;
  let eyeCosine = dot(surface.normal, toEye);
  let integral = integrateLobe(eyeCosine, surface.roughness);
  let diffuse = surface.color * (1.0 - surface.metallic);
  var lights = findLights(fragment);

  // What lies under the specular layer is dimmed by its strongest channel, or it would take the opposite hue.
  let share = ambientShare(nonMetal, eyeCosine, integral);
  let mirrored = mix(share, ambientShare(metal, eyeCosine, integral), surface.metallic);
  let gathered = ambientDiffuse(lights.ambient, surface.normal) * surface.occlusion;
  specularLayer = SpecularLayer(bendNormal(surface, toEye), surface.roughness, mirrored * surface.occlusion);
  var total = specularLayer.reflectance * gatherLobe(lights.ambient, specularLayer.normal, surface.roughness, toEye);
  total += (1.0 - largest(share)) * diffuse * transmitAmbient(gathered, fragment, lights.ambient);
  total = coatAmbient(sheenAmbient(total, gathered) + surface.emissive, toEye, lights.ambient, surface.occlusion);

  let gain = bounceGain(surface.specular, integral);
  let metalGain = bounceGain(surface.color, integral);
  loop {
    if (tryNextLight(&lights)) {
      let light = readLight(lights, fragment);
      let toLight = light.toLight;
      let weight = schlickWeight(dot(toEye, safeNormalize(toEye + toLight)));
      let fresnel = directFresnel(nonMetal, weight);
      let highlight = mix(fresnel * gain, directFresnel(metal, weight) * metalGain, surface.metallic);
      let scattered = (1.0 - largest(fresnel)) * saturate(dot(surface.normal, toLight)) / PI;
      let base = diffuse * transmitDirect(scattered, surface, nonMetal, toEye, toLight) + highlight * baseLobe(surface, toEye, toLight);
      total += light.color * coatDirect(sheenDirect(base, surface.normal, toEye, toLight), toEye, toLight);
    }
    continuing {
      break if isPastLastLight(lights);
    }
  }
  return total;
}
