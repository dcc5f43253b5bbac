// How much of a light gets past the casters. Rows are laid out in shadows.ts and shadow-tile.ts.

const SHADOW_TILE_ROWS = 6u;

const CONTACT_TEXELS = 12.0;

// A point's texel in a tile, and its depth there.
fn placeInTile(tile: vec4f, toClip: mat4x4f, fromEye: vec3f) -> vec3f {
  let clip = toClip * vec4f(fromEye, 1.0);
  let point = clip.xyz / clip.w;
  return vec3f((vec2f(point.x, -point.y) * 0.5 + 0.5) * tile.z, max(point.z, 0.0));
}

fn tapTile(tile: vec4f, point: vec3f) -> f32 {
  let texel = tile.xy + clamp(point.xy, vec2f(0.5), vec2f(tile.z - 0.5));
  return textureSampleCompareLevel(shadowAtlas, shadowAtlasSampler, texel / vec2f(textureDimensions(shadowAtlas)), point.z);
}

fn shadowInTile(tileRow: u32, place: vec3f, normal: vec3f, toLight: vec3f) -> f32 {
  let settings = frameRows[shadowsRow()];
  let softness = settings.x;
  let bias = settings.y;
  let toClip = mat4x4f(frameRows[tileRow], frameRows[tileRow + 1u], frameRows[tileRow + 2u], frameRows[tileRow + 3u]);
  let texelWidth = frameRows[tileRow + 5u].x * (toClip * vec4f(place, 1.0)).w;

  // A slanted surface would shadow itself at the blur's far taps. Lifting it along its normal, by the blur's reach times
  // the sine of the slant, clears them exactly.
  let cosine = dot(normal, toLight);
  let slant = sqrt(saturate(1.0 - cosine * cosine));
  let sideways = normal * (1.42 * slant * sign(cosine));
  let lift = sideways * (softness + 1.0) + toLight;
  let tile = frameRows[tileRow + 4u];
  let point = placeInTile(tile, toClip, place + lift * (texelWidth * bias));
  // Each tap is filtered over 2 x 2 texels, so taps at most a texel apart leave no steps.
  let reach = i32(ceil(softness));
  let spacing = softness / f32(max(reach, 1));
  var lit = 0.0;
  for (var down = -reach; down <= reach; down++) {
    for (var across = -reach; across <= reach; across++) {
      let weight = f32((reach + 1 - abs(across)) * (reach + 1 - abs(down)));
      lit += weight * tapTile(tile, point + vec3f(f32(across), f32(down), 0.0) * spacing);
    }
  }
  let side = f32((reach + 1) * (reach + 1));
  lit /= side * side;
  if (lit > 0.0 && (lit < 1.0 || cosine <= 0.0)) {
    // The blur reaches through a wall that is thinner than it is wide. So, as in nature, a shadow has no soft inner
    // edge next to its caster: where the middle is dark, and a point a little nearer to the light is not.
    let contact = place + (sideways * select(1.0, softness + 1.0, cosine > 0.0) + toLight * 0.25) * (texelWidth * bias);
    let darkness = saturate(1.5 - 2.5 * tapTile(tile, placeInTile(tile, toClip, contact)));
    lit *= 1.0 - darkness * tapTile(tile, placeInTile(tile, toClip, contact + toLight * (CONTACT_TEXELS * texelWidth)));
  }
  return lit;
}

fn shadowAt(lightRow: u32, fragment: Fragment, toLight: vec3f) -> f32 {
  let shadowRow = u32(frameRows[lightRow + 2u].w);
  if (shadowRow == 0u || !fragment.receivesShadow) {
    return 1.0;
  }
  let tileCount = u32(frameRows[shadowRow].x);
  let isSun = frameRows[lightRow].w == DIRECTIONAL_LIGHT;
  // A multisampled pixel is shaded at its middle, which may lie past this triangle's edge, outside the room. And a floor
  // may run on under the wall that hides it, where the nearest part of the pixel does not.
  let pullLimit = select(0.25 * length(fragment.fromEye), 1e9, view.isOrthographic != 0.0);
  let place = fragment.coveredFromEye + fragment.toEye * min(0.5 * fragment.depthSpread, pullLimit);
  let depth = dot(fragment.fromEye, view.forward);
  var tile = 0u;
  if (isSun) {
    while (tile < tileCount && depth >= frameRows[shadowRow + (tile + 1u) * SHADOW_TILE_ROWS].z) {
      tile++;
    }
  } else if (tileCount > 1u) {
    let toLamp = frameRows[lightRow].xyz - place;
    let size = abs(toLamp);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    tile = 2u * axis + u32(toLamp[axis] > 0.0);
  }

  // A cascade's far end fades into the next cascade, and the last one's into light.
  var lit = 0.0;
  var remaining = 1.0;
  for (; tile < tileCount && remaining > 0.0; tile++) {
    let tileRow = shadowRow + 1u + tile * SHADOW_TILE_ROWS;
    let fade = frameRows[tileRow + 5u].yz;
    let share = select(1.0, saturate((fade.y - depth) / (fade.y - fade.x)), isSun);
    lit += remaining * share * shadowInTile(tileRow, place, fragment.normal, toLight);
    remaining *= 1.0 - share;
  }
  return lit + remaining;
}
