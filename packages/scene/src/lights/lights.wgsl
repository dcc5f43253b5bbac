// The light that arrives at a fragment. Rows are laid out in light.ts and light-bins.ts. Use it as:
//
//   var lights = findLights(fragment);
//   while (nextLight(&lights)) {
//     let light = readLight(lights, fragment);
//   }

const DIRECTIONAL_LIGHT = 0.0;
const SPOT_LIGHT = 2.0;
const BIN_COUNT = 32u;
// A float holds 24 bits exactly, so a row of a bin has a bit for each of 96 lights.
const LIGHTS_PER_WORD = 24u;

// The sum of the ambient lights.
struct Ambient {
  sky: vec3f,
  ground: vec3f,
}

// A walk through the lights that may reach a fragment.
struct LightList {
  ambient: Ambient,
  // The first rows of the fragment's bins across, down and in depth; zeros if the lights are not binned.
  binRows: vec3u,
  // The lights that are still to come, as bits: the word in hand is x.
  words: vec4u,
  // How many words have been taken in hand.
  wordCount: u32,
  // The first row of the light that `nextLight` went to.
  row: u32,
}

struct IncomingLight {
  toLight: vec3f,
  // After distance, cone and shadow.
  color: vec3f,
}

fn findLights(fragment: Fragment) -> LightList {
  let headerRow = u32(view.lightHeaderRow);
  let binning = frameRows[headerRow];
  let depthShare = sqrt(saturate((dot(fragment.fromEye, view.forward) - binning.z) * binning.w));
  let bins = min(vec3u(saturate(vec3f(fragment.screenUv, depthShare)) * f32(BIN_COUNT)), vec3u(BIN_COUNT - 1u));
  let binRows = u32(binning.x) + (bins + vec3u(0u, 1u, 2u) * BIN_COUNT) * u32(binning.y);
  return LightList(Ambient(frameRows[headerRow + 1u].rgb, frameRows[headerRow + 3u].rgb), binRows, vec4u(), 0u, 0u);
}

fn nextLight(list: ptr<function, LightList>) -> bool {
  var walk = *list;
  let lightCount = u32(view.lightCount);
  while (walk.words.x == 0u && walk.wordCount * LIGHTS_PER_WORD < lightCount) {
    if (walk.binRows.x == 0u) {
      walk.words.x = (1u << min(LIGHTS_PER_WORD, lightCount - walk.wordCount * LIGHTS_PER_WORD)) - 1u;
    } else if (walk.wordCount % 4u == 0u) {
      let rows = walk.binRows + walk.wordCount / 4u;
      walk.words = vec4u(frameRows[rows.x]) & vec4u(frameRows[rows.y]) & vec4u(frameRows[rows.z]);
    } else {
      walk.words = walk.words.yzwx;
    }
    walk.wordCount++;
  }
  let word = walk.words.x;
  walk.words.x &= word - 1u;
  // The lowest bit's number is its exponent as a float.
  let bit = (bitcast<u32>(f32(word ^ walk.words.x)) >> 23u) - 127u;
  walk.row = u32(view.lightHeaderRow) + 4u * (1u + (walk.wordCount - 1u) * LIGHTS_PER_WORD + bit);
  *list = walk;
  return word != 0u;
}

fn readLight(list: LightList, fragment: Fragment) -> IncomingLight {
  let place = frameRows[list.row];
  let emission = frameRows[list.row + 1u];
  let againstRays = -frameRows[list.row + 2u].xyz;
  var toLight = againstRays;
  var strength = 1.0;
  if (place.w != DIRECTIONAL_LIGHT) {
    let offset = place.xyz - fragment.fromEye;
    let distanceSquared = max(dot(offset, offset), 1e-8);
    let rangeShareSquared = distanceSquared * emission.w * emission.w;
    let fade = saturate(1.0 - rangeShareSquared * rangeShareSquared);
    toLight = offset * inverseSqrt(distanceSquared);
    strength = fade * fade / distanceSquared;
  }
  if (place.w == SPOT_LIGHT) {
    let cone = frameRows[list.row + 3u];
    let inside = saturate(dot(toLight, againstRays) * cone.x + cone.y);
    strength *= inside * inside;
  }
  if (strength > 0.0) {
    strength *= shadowAt(list.row, fragment, toLight);
  }
  return IncomingLight(toLight, emission.rgb * strength);
}

// The light that a matte surface gathers from all around.
fn ambientDiffuse(ambient: Ambient, normal: vec3f) -> vec3f {
  return mix(ambient.ground, ambient.sky, normal.y * 0.5 + 0.5) + environmentDiffuse(normal);
}

// The light from around one direction. A rougher surface blurs the horizon more.
fn ambientSpecular(ambient: Ambient, direction: vec3f, roughness: f32) -> vec3f {
  let blur = mix(0.1, 1.6, roughness);
  return mix(ambient.ground, ambient.sky, smoothstep(-blur, blur, direction.y)) + environmentSpecular(direction, roughness);
}
