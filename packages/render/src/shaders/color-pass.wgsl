// What the entry point of a colour pass calls. material-shader.ts generates that, to suit the pass's colours.

fn finishColor(shaded: vec4f, fragment: Fragment) -> vec4f {
  let isToneMapped = materials[fragment.materialRow].y != 0.0;
  var color = max(shaded.rgb, vec3f(0.0));
  if (isToneMapped) {
    color = toneMap(color * view.exposure);
  }
  color = applyFog(color, fragment);
  let alpha = select(1.0, saturate(shaded.a), isBlended);
  // Where the darker colour wins, white is what leaves no trace.
  let backing = select(0.0, 1.0 - alpha, isDarkened);
  // Past the largest half float a pixel would be infinite, and a blur would spread that over the picture.
  return vec4f(encodeForTarget(min(color, vec3f(60000.0))) * alpha + backing, alpha);
}

fn finishDisplayCopy(shaded: vec4f, fragment: Fragment) -> vec4f {
  isDisplayCopy = true;
  return finishColor(shaded, fragment);
}

fn shadeChecked(fragment: Fragment) -> vec4f {
  if (testsAlpha) {
    seedCover(fragment);
  }
  let unchecked = shade(fragment, readMaterial(fragment.materialRow));
  // An absurd value must not reach other pixels through blending or bloom.
  let shaded = select(select(vec4f(0.0), vec4f(1.0), unchecked > vec4f(0.0)), unchecked, isSane(unchecked));
  let alphaCutoff = materials[fragment.materialRow].x;
  if (isMasked && shaded.a < alphaCutoff) {
    discard;
  }
  return shaded;
}
