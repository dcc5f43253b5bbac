// How much of a light gets past the casters. Rows are laid out in shadows.ts and shadow-tile.ts.

const SHADOW_TILE_ROWS = 6u;

fn shadowInTile(tileRow: u32, fragment: Fragment, toLight: vec3f) -> f32 {
  let settings = frameRows[shadowsRow()];
  let softness = settings.x;
  let bias = settings.y;
  let toClip = mat4x4f(frameRows[tileRow], frameRows[tileRow + 1u], frameRows[tileRow + 2u], frameRows[tileRow + 3u]);
  let texelWidth = frameRows[tileRow + 5u].x * (toClip * vec4f(fragment.fromEye, 1.0)).w;

  // A slanted surface would shadow itself at the blur's far taps. Lifting it along its normal, by the blur's reach times
  // the sine of the slant, clears them exactly.
  let cosine = dot(fragment.normal, toLight);
  let slant = sqrt(saturate(1.0 - cosine * cosine));
  let lift = fragment.normal * (1.42 * (softness + 1.0) * slant * sign(cosine)) + toLight;
  let clip = toClip * vec4f(fragment.fromEye + lift * (texelWidth * bias), 1.0);
  let point = clip.xyz / clip.w;

  let tile = frameRows[tileRow + 4u];
  let centre = (vec2f(point.x, -point.y) * 0.5 + 0.5) * tile.z;
  let atlasSize = vec2f(textureDimensions(shadowAtlas));
  // Each tap is filtered over 2 x 2 texels, so taps at most a texel apart leave no steps.
  let reach = i32(ceil(softness));
  let spacing = softness / f32(max(reach, 1));
  var lit = 0.0;
  for (var down = -reach; down <= reach; down++) {
    for (var across = -reach; across <= reach; across++) {
      let texel = clamp(centre + vec2f(f32(across), f32(down)) * spacing, vec2f(0.5), vec2f(tile.z - 0.5));
      let weight = f32((reach + 1 - abs(across)) * (reach + 1 - abs(down)));
      lit += weight * textureSampleCompareLevel(shadowAtlas, shadowAtlasSampler, (tile.xy + texel) / atlasSize, max(point.z, 0.0));
    }
  }
  let side = f32((reach + 1) * (reach + 1));
  return lit / (side * side);
}

fn shadowAt(lightRow: u32, fragment: Fragment, toLight: vec3f) -> f32 {
  let shadowRow = u32(frameRows[lightRow + 2u].w);
  if (shadowRow == 0u || !fragment.receivesShadow) {
    return 1.0;
  }
  let tileCount = u32(frameRows[shadowRow].x);
  let isSun = frameRows[lightRow].w == DIRECTIONAL_LIGHT;
  let depth = dot(fragment.fromEye, view.forward);
  var tile = 0u;
  if (isSun) {
    while (tile < tileCount && depth >= frameRows[shadowRow + (tile + 1u) * SHADOW_TILE_ROWS].z) {
      tile++;
    }
  } else if (tileCount > 1u) {
    let size = abs(toLight);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    tile = 2u * axis + u32(toLight[axis] > 0.0);
  }

  // A cascade's far end fades into the next cascade, and the last one's into light.
  var lit = 0.0;
  var remaining = 1.0;
  for (; tile < tileCount && remaining > 0.0; tile++) {
    let tileRow = shadowRow + 1u + tile * SHADOW_TILE_ROWS;
    let fade = frameRows[tileRow + 5u].yz;
    let share = select(1.0, saturate((fade.y - depth) / (fade.y - fade.x)), isSun);
    lit += remaining * share * shadowInTile(tileRow, fragment, toLight);
    remaining *= 1.0 - share;
  }
  return lit + remaining;
}
