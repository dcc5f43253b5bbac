// The light that arrives at a fragment. Rows are laid out in light.ts and light-bins.ts. Use it as:
//
//   var lights = findLights(fragment);
//   while (nextLight(&lights)) {
//     let light = readLight(lights, fragment);
//   }

const DIRECTIONAL_LIGHT = 0.0;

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

// The light that a matte surface gathers from all around.
fn ambientDiffuse(ambient: Ambient, normal: vec3f) -> vec3f {
  return mix(ambient.ground, ambient.sky, normal.y * 0.5 + 0.5) + environmentDiffuse(normal);
}

// The light from around one direction. A rougher surface blurs the horizon more.
fn ambientSpecular(ambient: Ambient, direction: vec3f, roughness: f32) -> vec3f {
  let blur = mix(0.1, 1.6, roughness);
  return mix(ambient.ground, ambient.sky, smoothstep(-blur, blur, direction.y)) + environmentSpecular(direction, roughness);
}
