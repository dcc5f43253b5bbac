// How much of a light gets past the casters.

const SHADOW_TILE_ROWS = 6u;

const CONTACT_TEXELS = 12.0;

// A light's tiles follow its header.
fn readTileOf(shadowRow: u32, index: u32) -> ShadowTile {
  return readShadowTile(shadowRow + 1u + index * SHADOW_TILE_ROWS);
}

// A point's texel in a tile, and its depth there.
fn placeInTile(tile: ShadowTile, fromEye: vec3f) -> vec3f {
  let clip = tile.toClip * vec4f(fromEye, 1.0);
  let point = clip.xyz / max(clip.w, 1e-9);
  return vec3f((vec2f(point.x, -point.y) * 0.5 + 0.5) * tile.size, max(point.z, 0.0));
}

fn tapTile(tile: ShadowTile, point: vec3f) -> f32 {
  let texel = tile.corner + clamp(point.xy, vec2f(0.5), vec2f(tile.size - 0.5));
  return textureSampleCompareLevel(shadowAtlas, shadowAtlasSampler, texel / vec2f(textureDimensions(shadowAtlas)), point.z);
}

// The share of the light that arrives; and the same without what may have come through a wall.
fn shadowInTile(tile: ShadowTile, place: vec3f, fragment: Fragment, toLight: vec3f) -> vec2f {
  let settings = readShadowSettings(shadowsRow());
  let softness = settings.softness;
  let texelWidth = tile.texelWidth * (tile.toClip * vec4f(place, 1.0)).w;
  let liftUnit = texelWidth * settings.bias;

  // A slanted surface would shadow itself at the blur's far taps. Lifting it along its normal, by the blur's reach times
  // the sine of the slant, clears them exactly. A step towards the eye clears a corner; one towards the light would cross a wall.
  let cosine = dot(fragment.normal, toLight);
  let isBacklit = cosine <= 0.0;
  let slant = 1.42 * sqrt(saturate(1.0 - cosine * cosine)) * sign(cosine);
  let height = (slant * (softness + 1.0) + 0.6 * cosine) * liftUnit;
  let alongToEye = fragment.toEye - fragment.normal * dot(fragment.normal, fragment.toEye);
  let lifted = place + fragment.normal * height + alongToEye * select(liftUnit, 0.0, isBacklit);
  let point = placeInTile(tile, lifted);
  // Each tap is filtered over 2 x 2 texels, so taps at most a texel apart leave no steps.
  let reach = i32(ceil(softness));
  let spacing = softness / f32(max(reach, 1));
  // The sum of the light, weighed by where it lies and by itself.
  var sum = vec3f(0.0);
  for (var down = -reach; down <= reach; down++) {
    for (var across = -reach; across <= reach; across++) {
      let weight = f32((reach + 1 - abs(across)) * (reach + 1 - abs(down)));
      let offset = vec2f(f32(across), f32(down));
      sum += vec3f(offset, 1.0) * (weight * tapTile(tile, point + vec3f(offset * spacing, 0.0)));
    }
  }
  let side = f32((reach + 1) * (reach + 1));
  let blurred = sum.z / (side * side);
  // All that is known to be open air lies between the surface and the eye. A coarse map may lift a floor through the roof.
  let wayLength = -dot(place, fragment.toEye);
  let mayBeOutside = isBacklit || height > 0.5 * wayLength * abs(dot(fragment.normal, fragment.toEye));
  if (blurred <= 0.0 || (blurred >= 1.0 && !mayBeOutside)) {
    return vec2f(blurred);
  }

  // The blur reaches through a wall that is thinner than it is wide. So, as in nature, a shadow has no soft inner
  // edge next to its caster: where the middle is dark, and a point a little nearer to the light is not.
  let contact = select(lifted, place + fragment.normal * ((slant + 0.25 * cosine) * liftUnit), isBacklit);
  let nearer = placeInTile(tile, contact + toLight * (CONTACT_TEXELS * texelWidth));
  let litNearer = tapTile(tile, nearer);
  let litHere = tapTile(tile, placeInTile(tile, contact));
  let lit = blurred * (1.0 - litNearer * saturate(1.5 - 2.5 * litHere));

  // A map does not show a wall that the light runs along, nor on which side of a sheet a point in its texel lies. What
  // gives those away is a near caster, or an edge between full light and none, which dappled light does not have.
  let toLitSide = safeNormalize(vec3f(sum.xy, 0.0)) * (softness + 2.0);
  let isEdge = tapTile(tile, nearer + toLitSide) - tapTile(tile, point - toLitSide);
  let isSuspect = max(smoothstep(0.8, 0.95, isEdge), smoothstep(0.02, 0.2, litNearer - litHere));
  let doubt = isSuspect * (1.0 - smoothstep(0.8, 1.0, blurred));
  // A way from the eye that is only a few texels long tells nothing of a room.
  return vec2f(lit, lit * (1.0 - select(doubt, 1.0, mayBeOutside) * saturate(wayLength / texelWidth - 3.0)));
}

// The cascade, or the face of a lamp's cube, that holds a point. Past the last cascade it is the number of them.
fn findTile(lightRow: u32, shadowRow: u32, place: vec3f) -> u32 {
  let tileCount = readShadowHeader(shadowRow).tileCount;
  var tile = 0u;
  if (frameRows[lightRow].w == DIRECTIONAL_LIGHT) {
    while (tile < tileCount && dot(place, view.forward) >= readTileOf(shadowRow, tile).fade.y) {
      tile++;
    }
  } else if (tileCount > 1u) {
    let toLamp = frameRows[lightRow].xyz - place;
    let size = abs(toLamp);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    tile = 2u * axis + u32(toLamp[axis] > 0.0);
  }
  return tile;
}

// 1 if the way from the eye to a point lies in shadow throughout, as every way in a closed room does.
fn measureEnclosure(lightRow: u32, shadowRow: u32, place: vec3f, toEye: vec3f) -> f32 {
  var enclosure = 1.0;
  for (var index = 0u; index < 3u && enclosure > 0.0; index++) {
    let probe = place - toEye * (dot(place, toEye) * (0.95 - 0.35 * f32(index)));
    let tile = readTileOf(shadowRow, findTile(lightRow, shadowRow, probe));
    let point = placeInTile(tile, probe);
    // The way may start outside a spot light's cone.
    let isInTile = all(abs(point.xy / tile.size - 0.5) < vec2f(0.5));
    enclosure *= select(f32(index < 2u), saturate(1.5 - 5.0 * tapTile(tile, point)), isInTile);
  }
  return enclosure;
}

fn shadowAt(lightRow: u32, fragment: Fragment, toLight: vec3f) -> f32 {
  let shadowRow = u32(frameRows[lightRow + 2u].w);
  if (shadowRow == 0u || !fragment.receivesShadow) {
    return 1.0;
  }
  let tileCount = readShadowHeader(shadowRow).tileCount;
  let isSun = frameRows[lightRow].w == DIRECTIONAL_LIGHT;
  // A multisampled pixel is shaded at its middle, which may lie past this triangle's edge, outside the room. And a floor
  // may run on under the wall that hides it, where the nearest part of the pixel does not.
  let pullLimit = select(0.25 * length(fragment.fromEye), 1e9, view.isOrthographic != 0.0);
  let place = fragment.coveredFromEye + fragment.toEye * min(0.5 * fragment.depthSpread, pullLimit);
  let depth = dot(place, view.forward);

  // A cascade's far end fades into the next cascade, and the last one's into light.
  var lit = vec2f(0.0);
  var remaining = 1.0;
  for (var index = findTile(lightRow, shadowRow, place); index < tileCount && remaining > 0.0; index++) {
    let tile = readTileOf(shadowRow, index);
    let fade = tile.fade;
    let share = select(1.0, saturate((fade.y - depth) / (fade.y - fade.x)), isSun);
    lit += remaining * share * shadowInTile(tile, place, fragment, toLight);
    remaining *= 1.0 - share;
  }
  if (lit.y < lit.x) {
    return mix(lit.x, lit.y, measureEnclosure(lightRow, shadowRow, place, fragment.toEye)) + remaining;
  }
  return lit.x + remaining;
}
