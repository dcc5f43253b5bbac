// KHR_materials_iridescence: interference in a thin film, by the method of Belcour and Barla (2017).

// The colour of a spectrum that is a cosine wave: the Fourier transform of Gaussian fits to the eye's XYZ responses.
fn interferenceColor(pathNanometres: f32, shift: vec3f) -> vec3f {
  // The last Gaussian is the second peak of X. Frequencies are in waves per micrometre.
  const areas = vec4f(0.84659, 1.00022, 1.00112, 0.15387);
  const centres = vec4f(1.681, 1.7953, 2.2084, 2.2399);
  const variances = vec4f(0.0043278, 0.0093046, 0.0066121, 0.0045282);
  const xyzToRgb = mat3x3f(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
  let phase = 2.0 * PI * pathNanometres / 1000.0;
  let peaks = areas * cos(centres * phase + shift.xyzx) * exp(-variances * phase * phase);
  return xyzToRgb * vec3f(peaks.x + peaks.w, peaks.yz);
}

fn reflectFilm(baseHeadOn: vec3f, filmIor: f32, thickness: f32, eyeCosine: f32) -> vec3f {
  let innerCosine = sqrt(saturate(1.0 - (1.0 - eyeCosine * eyeCosine) / (filmIor * filmIor)));
  let topAmplitude = (filmIor - 1.0) / (filmIor + 1.0);
  let top = mix(topAmplitude * topAmplitude, 1.0, schlickWeight(eyeCosine));
  let baseAmplitude = sqrt(clamp(baseHeadOn, vec3f(0.0), vec3f(0.9999)));
  let baseIor = (1.0 + baseAmplitude) / (1.0 - baseAmplitude);
  let bottomAmplitude = (baseIor - filmIor) / (baseIor + filmIor);
  let bottom = mix(bottomAmplitude * bottomAmplitude, vec3f(1.0), schlickWeight(innerCosine));

  // Each round trip in the film adds this much path and phase, and keeps this share of the light.
  let path = 2.0 * filmIor * thickness * innerCosine;
  let shift = select(vec3f(PI), vec3f(2.0 * PI), baseIor < vec3f(filmIor));
  let kept = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
  let fromInside = (1.0 - top) * (1.0 - top) * bottom / (1.0 - kept);
  let first = sqrt(kept) * interferenceColor(path, shift);
  let second = kept * interferenceColor(2.0 * path, 2.0 * shift);
  return max(top + fromInside + 2.0 * (fromInside - (1.0 - top)) * (first + second), vec3f(0.0));
}

fn readFilm(surface: Surface, fragment: Fragment, material: Material) -> Film {
  let level = sampleIridescenceThicknessMap(fragment).g;
  let thickness = mix(material.iridescenceThicknessMinimum, material.iridescenceThicknessMaximum, level);
  let strength = material.iridescence * sampleIridescenceMap(fragment).r * select(0.0, 1.0, thickness > 0.0);
  let eyeCosine = saturate(dot(surface.normal, fragment.toEye));
  return Film(strength, reflectFilm(surface.specular, material.iridescenceIor, thickness, eyeCosine),
    reflectFilm(surface.color, material.iridescenceIor, thickness, eyeCosine));
}
