fn paint(pixel: Pixel) -> vec4f {
  let rays = readSkyRays(pixel.row);
  let place = pixel.uv * 2.0 - 1.0;
  let direction = normalize(rays.middle + rays.toRight * place.x - rays.toTop * place.y);
  let row = rays.environmentRow;
  let light = readSky(row, direction) * (readEnvironmentSettings(row).intensity * view.exposure);
  return vec4f(min(toneMap(light), vec3f(60000.0)), 1.0);
}
