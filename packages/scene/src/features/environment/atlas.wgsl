// Reads the prefiltered atlas. After an environment's settings comes a row for each level: the middle of its tile | the
// distance from there to its last texels.

const ENVIRONMENT_MIRROR_ROUGHNESS = 0.0525;
// A GGX lobe of roughness 1 is a cosine lobe, so the last level is the irradiance too.
const ENVIRONMENT_LAST_LEVEL = 8u;

// Where a direction of the world lies on a tile, from -1 to 1: an octahedron, with its lower half folded outwards.
fn environmentPoint(row: u32, direction: vec3f) -> vec2f {
  let turn = readEnvironmentSettings(row).turn;
  let level = vec2f(turn.x * direction.x - turn.y * direction.z, turn.y * direction.x + turn.x * direction.z);
  let point = level / max(abs(level.x) + abs(level.y) + abs(direction.y), 1e-20);
  let folded = (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
  return select(folded, point, direction.y >= 0.0);
}

fn environmentLevel(row: u32, point: vec2f, level: u32) -> vec3f {
  let tile = frameRows[row + 1u + level];
  return textureSampleLevel(environmentAtlas, environmentAtlasSampler, tile.xy + point * tile.zw, 0.0).rgb;
}

fn environmentBlurred(row: u32, direction: vec3f, roughness: f32) -> vec3f {
  let share = (roughness - ENVIRONMENT_MIRROR_ROUGHNESS) / (1.0 - ENVIRONMENT_MIRROR_ROUGHNESS);
  let level = f32(ENVIRONMENT_LAST_LEVEL) * pow(clamp(share, 1e-12, 1.0), 2.0 / 3.0);
  let lower = min(u32(level), ENVIRONMENT_LAST_LEVEL - 1u);
  let point = environmentPoint(row, direction);
  return mix(environmentLevel(row, point, lower), environmentLevel(row, point, lower + 1u), level - f32(lower));
}
