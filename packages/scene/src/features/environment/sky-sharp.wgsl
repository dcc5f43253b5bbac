fn readSky(row: u32, direction: vec3f) -> vec3f {
  let turn = readEnvironmentSettings(row).turn;
  let turned = vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
  // The texture's own coordinates jump at its edge, so the level comes from the angle that a pixel spans.
  let pixelAngle = max(length(dpdx(direction)), length(dpdy(direction)));
  let texelAngle = 3.14159265 / f32(textureDimensions(panorama).y);
  return readPanorama(turned, log2(max(pixelAngle / texelAngle, 1.0)));
}
