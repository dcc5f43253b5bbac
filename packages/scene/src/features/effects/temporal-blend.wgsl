// Mixes a frame into the history. What the history holds beyond the colours around the pixel is no longer there, and is
// cut off: so blended meshes and shadows, which have no velocity, leave no trail, and a plain area is exact at once.

// Brightness and two differences of hue. A box of these fits a pixel's neighbours more tightly than one of red, green and blue.
fn toYCoCg(color: vec4f) -> vec4f {
  return vec4f(dot(color.rgb, vec3f(0.25, 0.5, 0.25)), 0.5 * (color.r - color.b), dot(color.rgb, vec3f(-0.25, 0.5, -0.25)), color.a);
}

fn fromYCoCg(color: vec4f) -> vec4f {
  return vec4f(color.x + color.y - color.z, color.x + color.z, color.x - color.y - color.z, color.a);
}

fn historyAt(position: vec2f) -> vec4f {
  return textureSampleLevel(history, historySampler, position / pictureSize(), 0.0);
}

// Catmull-Rom, which blurs far less than one filtered tap. The middle pairs share a tap, and the corners are left out.
fn resampleHistory(position: vec2f) -> vec4f {
  let base = floor(position - 0.5) + 0.5;
  let share = position - base;
  let rest = 1.0 - share;
  let before = -0.5 * share * rest * rest;
  let after = -0.5 * share * share * rest;
  let inner = 1.0 - before - after;
  let middle = base + share * (0.5 + share * (2.0 - 1.5 * share)) / inner;
  let sides = vec4f(before * inner.yx, after * inner.yx);
  let sum = historyAt(middle) * (inner.x * inner.y) +
    historyAt(vec2f(base.x - 1.0, middle.y)) * sides.x + historyAt(vec2f(middle.x, base.y - 1.0)) * sides.y +
    historyAt(vec2f(base.x + 2.0, middle.y)) * sides.z + historyAt(vec2f(middle.x, base.y + 2.0)) * sides.w;
  return sum / (inner.x * inner.y + dot(sides, vec4f(1.0)));
}

fn filterPixel(pixel: Pixel) -> vec4f {
  let texel = vec2i(pixel.position);
  let color = limitColor(textureLoad(picture, texel, 0));
  let trusted = textureLoad(trust, texel, 0).x;
  let share = 1.0 / ((max(trusted, 1.0) - 1.0) % 64.0 + 1.0);
  var low = color;
  var high = color;
  var lowYCoCg = toYCoCg(color);
  var highYCoCg = lowYCoCg;
  for (var index = 0; index < 9; index++) {
    let other = limitColor(textureLoad(picture, withinView(texel + vec2i(index % 3, index / 3) - 1), 0));
    low = min(low, other);
    high = max(high, other);
    lowYCoCg = min(lowYCoCg, toYCoCg(other));
    highYCoCg = max(highYCoCg, toYCoCg(other));
  }

  let velocity = findMotion(texel).velocity;
  var last = textureLoad(history, texel, 0);
  if (length(velocity) > LEAST_SPEED) {
    last = resampleHistory(pixel.position - velocity);
  }
  if (trusted > 64.0) {
    return mix(last, color, share);
  }
  let kept = clamp(fromYCoCg(clamp(toYCoCg(last), lowYCoCg, highYCoCg)), low, high);
  // A history that was far off is wrong within the box too.
  let doubt = smoothstep(0.1, 0.4, distance(kept, last) / (distance(low, high) + 1e-4));
  return mix(kept, color, max(share, doubt));
}
