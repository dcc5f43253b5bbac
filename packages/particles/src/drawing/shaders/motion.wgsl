// A particle's path as a function of its age. Nothing is carried from frame to frame, so any GPU can draw any frame.

struct Flight {
  // In the emitter's space.
  start: vec3f,
  velocity: vec3f,
  phases: vec4f,
  // The emitter's axes as rows, so a vector goes on the left.
  axes: mat3x3f,
  // In the world.
  inherited: vec3f,
  acceleration: vec3f,
}

// How far a unit of speed, and a unit of acceleration, have gone against drag.
fn resist(drag: f32, age: f32) -> vec2f {
  let decay = drag * age;
  // The exact form cancels to noise near zero, where its series is exact enough.
  if (decay < 0.25) {
    let fall = 0.5 - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay * (1.0 / 120.0 - decay / 720.0)));
    return vec2f(age * (1.0 - decay * fall), age * age * fall);
  }
  let travel = (1.0 - exp(-decay)) / drag;
  return vec2f(travel, (age - travel) / drag);
}

// A GPU's sine is precise only near zero.
fn reduceAngle(angle: f32) -> f32 {
  return angle - TURN * floor(angle / TURN + 0.5);
}

// Two waves along each axis, at paces of the particle's own.
fn wander(phases: vec4f, cycles: f32) -> vec3f {
  let slow = phases.xyz + cycles * (0.6 + 0.4 * phases.wzx);
  let fast = phases.zwy + cycles * (1.3 + 0.7 * phases.yxw);
  return 0.7 * sin(TURN * (fract(slow) - 0.5)) + 0.3 * sin(TURN * (fract(fast) - 0.5));
}

// From the emitter's origin, in the world's axes.
fn offsetAt(effect: Effect, flight: Flight, age: f32) -> vec3f {
  let gone = resist(effect.drag, age);
  var place = flight.start + flight.velocity * gone.x;
  if (effect.swirl != 0.0) {
    let turn = onCircle(reduceAngle(effect.swirl * age));
    let axis = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), effect.isFlat);
    place = place * turn.x + cross(axis, place) * turn.y + axis * dot(axis, place) * (1.0 - turn.x);
  }
  if (effect.turbulence != 0.0) {
    let stray = wander(flight.phases, age * effect.turbulenceFrequency) - wander(flight.phases, 0.0);
    place += stray * vec3f(1.0, 1.0, f32(!effect.isFlat)) * effect.turbulence;
  }
  return place * flight.axes + flight.inherited * gone.x + flight.acceleration * gone.y;
}

fn velocityAt(effect: Effect, flight: Flight, age: f32) -> vec3f {
  const MOMENT = 1.0 / 128.0;
  return (offsetAt(effect, flight, age + MOMENT) - offsetAt(effect, flight, age)) / MOMENT;
}
