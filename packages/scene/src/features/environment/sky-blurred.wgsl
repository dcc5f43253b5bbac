// A tile's texels are far larger than pixels here. Taps towards the corners of a cube round off their edges.
fn readSky(row: u32, direction: vec3f) -> vec3f {
  let blur = readEnvironmentSettings(row).skyBlur;
  let reach = min(0.08 * blur, 0.04);
  var sum = vec3f(0.0);
  for (var corner = 0u; corner < 8u; corner++) {
    let offset = vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u)) * 2.0 - 1.0;
    sum += environmentBlurred(row, direction + offset * reach, blur);
  }
  return sum / 8.0;
}
