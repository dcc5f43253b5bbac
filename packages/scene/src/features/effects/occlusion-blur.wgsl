// Averages one period of the search's pattern, over the texels that lie on the same surface.

// The open share and the distance.
fn readNoisy(texel: vec2i) -> vec2f {
  let stored = textureLoad(noisy, clamp(texel, vec2i(0), vec2i(textureDimensions(noisy)) - 1), 0);
  return vec2f(stored.x, stored.y + stored.z);
}

// The smaller of the two steps, since the larger may cross an outline.
fn slopeAt(texel: vec2i, away: f32, axis: vec2i, limit: f32) -> f32 {
  let ahead = readNoisy(texel + axis).y - away;
  let behind = away - readNoisy(texel - axis).y;
  return clamp(select(behind, ahead, abs(ahead) < abs(behind)), -limit, limit);
}

fn paint(pixel: Pixel) -> vec4f {
  let settings = readOcclusionSettings(pixel.row);
  let radius = settings.radius;
  let texel = vec2i(pixel.position);
  let stored = textureLoad(noisy, texel, 0);
  let away = stored.y + stored.z;
  let slope = vec2f(slopeAt(texel, away, vec2i(1, 0), radius), slopeAt(texel, away, vec2i(0, 1), radius));
  let tolerance = 0.25 * radius + length(slope);
  var sum = vec2f(0.0);
  for (var down = -2; down <= 2; down++) {
    for (var across = -2; across <= 2; across++) {
      let offset = vec2f(f32(across), f32(down));
      let other = readNoisy(texel + vec2i(across, down));
      // The two ends of a row of five are the same place in the pattern, and share its weight.
      let shares = min(2.5 - abs(offset), vec2f(1.0));
      let likeness = saturate(2.0 - abs(other.y - away - dot(slope, offset)) / tolerance);
      sum += vec2f(other.x, 1.0) * (shares.x * shares.y * likeness);
    }
  }
  return vec4f(pow(max(sum.x / sum.y, 1e-4), settings.blurPower), stored.yzw);
}
