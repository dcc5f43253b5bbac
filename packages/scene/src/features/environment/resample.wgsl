// Lays the panorama out as the pyramid or as the mirror's tile. The row is: cells across | taps across a cell | is pyramid.
fn paint(pixel: Pixel) -> vec4f {
  let settings = frameRows[pixel.row];
  let taps = i32(settings.y);
  let isPyramid = settings.z != 0.0;
  let corner = floor(pixel.position) - select(0.5, 0.0, isPyramid);
  var sum = vec3f(0.0);
  for (var tap = 0; tap < taps * taps; tap++) {
    let offset = (vec2f(f32(tap % taps), f32(tap / taps)) + 0.5) / settings.y;
    let point = (corner + offset) / settings.x * 2.0 - 1.0;
    if (isPyramid) {
      sum += readPanorama(directionOnPyramid(point), 0.0);
    } else {
      sum += readPanorama(directionOnTile(point), 0.0);
    }
  }
  return vec4f(sum / (settings.y * settings.y), 1.0);
}
