// Lays the panorama out as the pyramid or as the mirror's tile.
fn paint(pixel: Pixel) -> vec4f {
  let settings = readResampling(pixel.row);
  let taps = i32(settings.tapsAcross);
  let isPyramid = settings.isPyramid;
  let corner = floor(pixel.position) - select(0.5, 0.0, isPyramid);
  var sum = vec3f(0.0);
  for (var tap = 0; tap < taps * taps; tap++) {
    let offset = (vec2f(f32(tap % taps), f32(tap / taps)) + 0.5) / f32(taps);
    let point = (corner + offset) / settings.cells * 2.0 - 1.0;
    if (isPyramid) {
      sum += readPanorama(directionOnPyramid(point), 0.0);
    } else {
      sum += readPanorama(directionOnTile(point), 0.0);
    }
  }
  return vec4f(sum / f32(taps * taps), 1.0);
}
