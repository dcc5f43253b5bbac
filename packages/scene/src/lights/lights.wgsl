// The light that arrives at a fragment. A light's rows are laid out in light.ts.

const DIRECTIONAL_LIGHT = 0.0;
const SPOT_LIGHT = 2.0;
const AMBIENT_LIGHT = 3.0;

// The sum of the ambient lights.
struct Ambient {
  sky: vec3f,
  ground: vec3f,
}

// The lights that may reach a fragment.
struct LightList {
  count: u32,
  firstRow: u32,
  ambient: Ambient,
}

struct IncomingLight {
  toLight: vec3f,
  // After distance, cone and shadow.
  color: vec3f,
}

fn findLights(fragment: Fragment) -> LightList {
  var list = LightList(u32(view.lightCount), u32(view.lightHeaderRow) + 1u, Ambient());
  for (var index = 0u; index < list.count; index++) {
    let row = list.firstRow + index * 4u;
    if (frameRows[row].w == AMBIENT_LIGHT) {
      list.ambient.sky += frameRows[row + 1u].rgb;
      list.ambient.ground += frameRows[row + 3u].rgb;
    }
  }
  return list;
}

fn readLight(list: LightList, index: u32, fragment: Fragment) -> IncomingLight {
  let row = list.firstRow + index * 4u;
  let place = frameRows[row];
  let emission = frameRows[row + 1u];
  let againstRays = -frameRows[row + 2u].xyz;
  var toLight = againstRays;
  var strength = select(1.0, 0.0, place.w == AMBIENT_LIGHT);
  if (place.w != DIRECTIONAL_LIGHT) {
    let offset = place.xyz - fragment.fromEye;
    let distanceSquared = max(dot(offset, offset), 1e-8);
    let rangeShareSquared = distanceSquared * emission.w * emission.w;
    let fade = saturate(1.0 - rangeShareSquared * rangeShareSquared);
    toLight = offset * inverseSqrt(distanceSquared);
    strength *= fade * fade / distanceSquared;
  }
  if (place.w == SPOT_LIGHT) {
    let cone = frameRows[row + 3u];
    let inside = saturate(dot(toLight, againstRays) * cone.x + cone.y);
    strength *= inside * inside;
  }
  if (strength > 0.0) {
    strength *= shadowAt(row, fragment, toLight);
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
