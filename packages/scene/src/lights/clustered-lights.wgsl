// Takes the place of light-list.wgsl, and walks only the lights that light-bins.ts finds near a fragment.

const BIN_COUNT = 32u;
// A float holds 24 bits exactly, so a row of a bin has a bit for each of 96 lights.
const LIGHTS_PER_WORD = 24u;
const LIGHTS_PER_ROW = 4u * LIGHTS_PER_WORD;

// A walk through the lights that may reach a fragment.
struct LightList {
  ambient: Ambient,
  // The first rows of the fragment's bins across, down and in depth; zeros if the lights are not binned.
  binRows: vec3u,
  // The lights in hand that are still to come, as bits, and the number of the light that the lowest bit of x stands for.
  words: vec4u,
  firstLight: u32,
  // How many rows of bits have been taken in hand.
  rowCount: u32,
  // The first row of the light that `nextLight` went to.
  row: u32,
}

fn findLights(fragment: Fragment) -> LightList {
  let binning = frameRows[u32(view.lightHeaderRow)];
  let depthShare = sqrt(saturate((dot(fragment.fromEye, view.forward) - binning.z) * binning.w));
  let bins = min(vec3u(saturate(vec3f(fragment.screenUv, depthShare)) * f32(BIN_COUNT)), vec3u(BIN_COUNT - 1u));
  let binRows = u32(binning.x) + (bins + vec3u(0u, 1u, 2u) * BIN_COUNT) * u32(binning.y);
  return LightList(Ambient(view.sky, view.ground), binRows, vec4u(), 0u, 0u, 0u);
}

fn isPastLastLight(list: LightList) -> bool {
  return all(list.words == vec4u()) & (list.rowCount * LIGHTS_PER_ROW >= u32(view.lightCount));
}

// As `nextLight`, but it looks through one row of bits at most. With it a shader needs a single loop, tested at its end,
// which a software GPU compiles and runs in half the time.
fn tryNextLight(list: ptr<function, LightList>) -> bool {
  var words = list.words;
  if (all(words == vec4u())) {
    list.firstLight = list.rowCount * LIGHTS_PER_ROW;
    let counts = view.lightCount - vec4f(list.firstLight + vec4u(0u, 1u, 2u, 3u) * LIGHTS_PER_WORD);
    words = (vec4u(1u) << min(vec4u(counts), vec4u(LIGHTS_PER_WORD))) - 1u;
    if (list.binRows.x != 0u) {
      let rows = list.binRows + list.rowCount;
      words = vec4u(frameRows[rows.x]) & vec4u(frameRows[rows.y]) & vec4u(frameRows[rows.z]);
    }
    list.rowCount++;
  }
  if ((words.x | words.y) == 0u) {
    words = words.zwxy;
    list.firstLight += 2u * LIGHTS_PER_WORD;
  }
  if (words.x == 0u) {
    words = words.yzwx;
    list.firstLight += LIGHTS_PER_WORD;
  }
  list.words = vec4u(words.x & (words.x - 1u), words.yzw);
  // The lowest bit's number is its exponent as a float.
  let bit = (bitcast<u32>(f32(words.x ^ list.words.x)) >> 23u) - 127u;
  list.row = u32(view.lightHeaderRow) + 4u * (1u + list.firstLight + bit);
  return words.x != 0u;
}
