// An emitter's `vertexTable`: the rows that settings/effect.ts writes, and then those of births/birth-table.ts.

const PALETTE_ROW = 10u;
const CURVE_ROW = 26u;
const CURVE_STEPS = 60.0;
const BIRTH_ROW = 148u;
const TURN = 6.28318530718;

// A vec2f is a range to draw from, unless it is a grid.
struct Effect {
  shape: f32,
  radius: f32,
  innerRadius: f32,
  isFlat: bool,
  box: vec3f,
  spread: f32,
  // Zero for outward.
  direction: vec3f,
  swirl: f32,
  speed: vec2f,
  lifetime: vec2f,
  size: vec2f,
  aspect: f32,
  stretch: f32,
  angle: vec2f,
  spin: vec2f,
  acceleration: vec3f,
  drag: f32,
  turbulence: f32,
  turbulenceFrequency: f32,
  facing: f32,
  pixelSize: f32,
  frameGrid: vec2f,
  frameCount: f32,
  // Negative for once over life.
  framesPerSecond: f32,
  randomStart: f32,
  paletteSize: f32,
}

fn readEffect() -> Effect {
  let shape = vertexTable[0];
  let box = vertexTable[1];
  let aim = vertexTable[2];
  let flight = vertexTable[3];
  let size = vertexTable[4];
  let turn = vertexTable[5];
  let forces = vertexTable[6];
  let manner = vertexTable[7];
  let frames = vertexTable[8];
  let choices = vertexTable[9];
  return Effect(shape.x, shape.y, shape.z, shape.w != 0.0, box.xyz, box.w, aim.xyz, aim.w, flight.xy, flight.zw,
    size.xy, size.z, size.w, turn.xy, turn.zw, forces.xyz, forces.w, manner.x, manner.y, manner.z, manner.w,
    frames.xy, frames.z, frames.w, choices.x, choices.y);
}

// Curve 0 is the colour. Curve 1 is the size, and the integral of the spin.
fn readCurve(curve: u32, life: f32) -> vec4f {
  let place = life * CURVE_STEPS;
  let before = min(floor(place), CURVE_STEPS - 1.0);
  let row = CURVE_ROW + u32(before) * 2u + curve;
  return mix(vertexTable[row], vertexTable[row + 2u], place - before);
}

// A permuted congruential hash. It is all integers, so every GPU gives the same.
fn scramble(value: u32) -> u32 {
  let state = value * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

// Four numbers in [0, 1) that are the same in every frame of a particle's life.
fn rollDice(seed: u32, purpose: u32) -> vec4f {
  let first = scramble(seed + purpose * 2654435769u);
  let second = scramble(first);
  return vec4f(vec4u(first >> 16u, first & 65535u, second >> 16u, second & 65535u)) / 65536.0;
}

fn drawFrom(range: vec2f, dice: f32) -> f32 {
  return range.x + (range.y - range.x) * dice;
}
