fn environmentDiffuse(normal: vec3f) -> vec3f {
  let row = environmentRow();
  return environmentLevel(row, environmentPoint(row, normal), ENVIRONMENT_LAST_LEVEL) * readEnvironmentSettings(row).intensity;
}

fn environmentSpecular(direction: vec3f, roughness: f32) -> vec3f {
  let row = environmentRow();
  return environmentBlurred(row, direction, roughness) * readEnvironmentSettings(row).intensity;
}
