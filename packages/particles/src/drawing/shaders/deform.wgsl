// Makes a corner of a particle from the vertex's number. The deformer's three rows are:
//   the clock | the oldest particle's slot | its serial number | the number of slots
//   the seed's upper half | its lower half | 1 in world space
//   in world space, where the births count their positions from

const CLOCK_PERIOD = 1024.0;
const FACING_MOTION = 1.0;
const FACING_GROUND = 2.0;

// From 0 to 1 across and down. Bit n of each mask belongs to vertex n of the two triangles.
fn cornerOf(vertexIndex: u32) -> vec2f {
  return vec2f((vec2u(44u, 50u) >> vec2u(vertexIndex % 6u)) & vec2u(1u));
}

fn frameCell(effect: Effect, age: f32, life: f32, dice: f32) -> vec2f {
  let played = select(age * effect.framesPerSecond, life * effect.frameCount, effect.framesPerSecond < 0.0);
  let frame = (u32(played) + u32(dice * effect.frameCount * effect.randomStart)) % u32(effect.frameCount);
  let columns = u32(effect.frameGrid.x);
  return vec2f(vec2u(frame % columns, frame / columns));
}

fn roundTo(value: vec2f, unit: f32) -> vec2f {
  return floor(value / unit + 0.5) * unit;
}

fn deform(model: Model) -> Model {
  let clock = frameRows[model.row];
  let emitter = frameRows[model.row + 1u];
  let order = model.vertexIndex / 6u;
  let row = BIRTH_ROW + (u32(clock.y) + order) % u32(clock.w) * 4u;
  let serial = (u32(clock.z) + order) & 16777215u;
  let seed = scramble(serial + scramble((u32(emitter.x) << 16u) | u32(emitter.y)));
  let birth = vertexTable[row + 3u];
  let age = clock.x - birth.w + select(0.0, CLOCK_PERIOD, clock.x < birth.w);

  let effect = readEffect();
  // Lifetime, speed, size and palette entry.
  let dice = rollDice(seed, 0u);
  let lifetime = drawFrom(effect.lifetime, dice.x);
  let life = age / lifetime;
  var placed = model;
  if (life >= 1.0) {
    // All its corners fall on one point.
    placed.vertex.position = vec3f(0.0);
    return placed;
  }

  let rowX = vertexTable[row];
  let rowY = vertexTable[row + 1u];
  let rowZ = vertexTable[row + 2u];
  var axes = mat3x3f(rowX.xyz, rowY.xyz, rowZ.xyz);
  var origin = vec3f(rowX.w, rowY.w, rowZ.w);
  let isInWorld = emitter.z != 0.0;
  if (isInWorld) {
    origin += frameRows[model.row + 2u].xyz;
  } else {
    axes = mat3x3f(model.rowX.xyz, model.rowY.xyz, model.rowZ.xyz);
    origin = origin * axes + vec3f(model.rowX.w, model.rowY.w, model.rowZ.w);
  }
  let columns = transpose(axes);
  // Z is left out, since a 2D game does not scale it.
  let scale = max(length(columns[0]), length(columns[1]));
  let launch = launchParticle(effect, seed);
  let flight = Flight(launch.position, launch.heading * drawFrom(effect.speed, dice.y), rollDice(seed, 3u), axes,
    birth.xyz, select(effect.acceleration * axes, effect.acceleration * scale, isInWorld));
  var centre = origin + offsetAt(effect, flight, age);

  let curves = readCurve(1u, life);
  var size = vec2f(effect.aspect, 1.0) * drawFrom(effect.size, dice.z) * curves.x * scale;
  if (effect.pixelSize > 0.0) {
    size = roundTo(size, effect.pixelSize * scale);
    centre = vec3f(roundTo(centre.xy - size * 0.5, effect.pixelSize * scale) + size * 0.5, centre.z);
  }

  // The screen's own axes, so that pictures stand upright whichever way the world's Y points.
  var right = safeNormalize(view.fromClip[0].xyz);
  var up = safeNormalize(view.fromClip[1].xyz);
  // Angle, spin and first frame.
  let moreDice = rollDice(seed, 4u);
  let spun = drawFrom(effect.spin, moreDice.y) * curves.y * lifetime;
  var turn = onCircle(reduceAngle(drawFrom(effect.angle, moreDice.x) + spun));
  if (effect.facing == FACING_GROUND) {
    right = safeNormalize(columns[0]);
    up = -safeNormalize(columns[2]);
  } else if (effect.facing == FACING_MOTION) {
    let velocity = velocityAt(effect, flight, age);
    let onScreen = vec2f(dot(velocity, right), dot(velocity, up));
    let pace = length(onScreen);
    turn = select(vec2f(1.0, 0.0), vec2f(onScreen.y, -onScreen.x) / max(pace, 1e-9), pace > 1e-9);
    size.y += pace * effect.stretch;
  }
  let corner = cornerOf(model.vertexIndex);
  let arm = vec2f(corner.x - 0.5, 0.5 - corner.y) * size;

  placed.rowX = vec4f(1.0, 0.0, 0.0, centre.x);
  placed.rowY = vec4f(0.0, 1.0, 0.0, centre.y);
  placed.rowZ = vec4f(0.0, 0.0, 1.0, centre.z);
  placed.vertex.position = right * (arm.x * turn.x - arm.y * turn.y) + up * (arm.x * turn.y + arm.y * turn.x);
  let cell = frameCell(effect, age, life, moreDice.z);
  placed.vertex.uv = (cell + corner) / effect.frameGrid;
  placed.vertex.tangent = vec4f(cell, cell + 1.0) / effect.frameGrid.xyxy;
  placed.vertex.color = readCurve(0u, life) * vertexTable[PALETTE_ROW + u32(dice.w * effect.paletteSize)];
  return placed;
}
