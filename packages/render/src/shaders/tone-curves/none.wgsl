fn toneCurve(light: vec3f) -> vec3f {
  return light;
}
