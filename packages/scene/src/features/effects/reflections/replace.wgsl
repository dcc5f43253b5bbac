// How much a pixel's light changes when what its rays found takes the place of the ambient reflection.

fn hitAt(texel: vec2i) -> vec4f {
  return textureLoad(hits, clamp(texel, vec2i(0), vec2i(textureDimensions(hits)) - 1), 0);
}

// The mean of one whole pattern of rays, from the pixels round about that are of the same surface.
fn gatherHits(texel: vec2i, surface: vec4f) -> vec4f {
  let scatter = scatterOf(surface.z);
  if (scatter == 0.0) {
    return hitAt(texel);
  }
  var sum = vec4f(0.0);
  var total = 0.0;
  for (var index = 0; index < 25; index++) {
    let offset = vec2i(index % 5, index / 5) - 2;
    let other = surfaceAt(texel + offset);
    let shares = min(2.5 - abs(vec2f(offset)), vec2f(1.0));
    let weight = shares.x * shares.y * saturate(1.5 - 8.0 * distance(other.xyz, surface.xyz));
    sum += hitAt(texel + offset) * weight;
    total += weight;
  }
  return mix(hitAt(texel), sum / total, saturate(4.0 * scatter));
}

// What lit materials gather: see `gatherLobe` and `ambientSpecular`.
fn ambientReflection(normal: vec3f, roughness: f32, toEye: vec3f) -> vec3f {
  let direction = safeNormalize(mix(reflect(-toEye, normal), normal, pow(roughness, 4.0)));
  let blur = mix(0.1, 1.6, roughness);
  let lamps = mix(view.ground, view.sky, smoothstep(-blur, blur, direction.y));
  return (lamps + environmentSpecular(direction, roughness)) * view.exposure;
}

var<private> rowOfEnvironment: u32;

fn environmentRow() -> u32 {
  return rowOfEnvironment;
}

fn paint(pixel: Pixel) -> vec4f {
  let settings = frameRows[pixel.row];
  let texel = vec2i(pixel.position);
  let surface = surfaceAt(texel);
  if (surface.w < 0.002 || surface.z >= settings.x) {
    return vec4f(0.0);
  }
  let hit = gatherHits(texel, surface) * (1.0 - smoothstep(0.6 * settings.x, settings.x, surface.z));
  rowOfEnvironment = u32(settings.w);
  let ambient = ambientReflection(decodeNormal(surface.xy), surface.z, toEyeFrom(pointAt(texel, 1.0)));
  // No channel mirrors more of the ambient light than the pixel shows. That gives a metal its colour back.
  let shown = textureLoad(sceneLight, texel, 0).rgb;
  let reflectance = min(vec3f(surface.w), (shown + 1e-5) / (ambient + 1e-5));
  return vec4f(clamp(reflectance * (hit.rgb - ambient * hit.a), -shown, 60000.0 - shown), 0.0);
}
