// The light that arrives at a fragment. Rows are laid out in light.ts and light-bins.ts. Use it as:
//
//   var lights = findLights(fragment);
//   while (nextLight(&lights)) {
//     let light = readLight(lights, fragment);
//   }

const DIRECTIONAL_LIGHT = 0.0;
const SPOT_LIGHT = 2.0;

// The sum of the ambient lights.
struct Ambient {
  sky: vec3f,
  ground: vec3f,
}

struct IncomingLight {
  toLight: vec3f,
  // After distance, cone and shadow.
  color: vec3f,
}

fn nextLight(list: ptr<function, LightList>) -> bool {
  while (!isPastLastLight(*list)) {
    if (tryNextLight(list)) {
      return true;
    }
  }
  return false;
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
