// Enlarges the occlusion image from those of the four nearest texels that are as far away as the fragment. So an outline
// stays sharp, under multisampling too, and a blended surface does not take on the occlusion of what is behind it.
fn screenOcclusion(fragment: Fragment) -> f32 {
  let away = dot(fragment.fromEye, view.forward);
  let radius = readOcclusionSettings(screenOcclusionRow()).radius;
  let tolerance = 0.1 * radius + min(2.0 * fwidth(away), radius);
  let place = floor(fragment.screenUv * view.rectangle.zw) * 0.5;
  let last = vec2i(textureDimensions(screenOcclusionImage)) - 1;
  // With no such texel, the fragment is open.
  var sum = vec2f(1e-4);
  for (var corner = 0; corner < 4; corner++) {
    let texel = floor(place) + vec2f(f32(corner & 1), f32(corner >> 1u));
    let stored = textureLoad(screenOcclusionImage, min(vec2i(texel), last), 0);
    let shares = 1.05 - abs(place - texel);
    sum += vec2f(stored.x, 1.0) * (shares.x * shares.y * saturate(2.0 - abs(stored.y + stored.z - away) / tolerance));
  }
  return sum.x / sum.y;
}
