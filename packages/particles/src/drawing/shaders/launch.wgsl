// Where a particle starts and where it heads, in the emitter's space at its birth.

const SPHERE = 1.0;
const CIRCLE = 2.0;

struct Launch {
  position: vec3f,
  heading: vec3f,
}

fn onCircle(angle: f32) -> vec2f {
  return vec2f(cos(angle), sin(angle));
}

// A direction within `spread` of `axis`, each as likely as any other.
fn scatter(axis: vec3f, spread: f32, isFlat: bool, dice: vec2f) -> vec3f {
  if (isFlat) {
    let turn = onCircle((dice.x * 2.0 - 1.0) * spread);
    return axis * turn.x + vec3f(-axis.y, axis.x, 0.0) * turn.y;
  }
  // The height of the cap, by the half angle, which stays precise for a narrow one.
  let halfSine = sin(spread * 0.5);
  let drop = min(2.0 * halfSine * halfSine * dice.x, 2.0);
  let around = onCircle(dice.y * TURN) * sqrt(drop * (2.0 - drop));
  let side = normalize(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
  return axis * (1.0 - drop) + side * around.x + cross(axis, side) * around.y;
}

fn launchParticle(effect: Effect, seed: u32) -> Launch {
  let dice = rollDice(seed, 1u);
  var outward = scatter(vec3f(0.0, 1.0, 0.0), TURN * 0.5, effect.isFlat, dice.xy);
  var position = (dice.xyz - 0.5) * effect.box * vec3f(1.0, 1.0, f32(!effect.isFlat));
  if (effect.shape == SPHERE || effect.shape == CIRCLE) {
    if (effect.shape == CIRCLE && !effect.isFlat) {
      let around = onCircle(dice.y * TURN);
      outward = vec3f(around.x, 0.0, around.y);
    }
    // Even by volume, or by area.
    let isSolid = effect.shape == SPHERE && !effect.isFlat;
    let inner = effect.innerRadius / max(effect.radius, 1e-30);
    let filled = mix(inner * inner * select(1.0, inner, isSolid), 1.0, dice.z);
    position = outward * effect.radius * pow(max(filled, 1e-12), select(0.5, 1.0 / 3.0, isSolid));
  } else if (dot(position, position) > 0.0) {
    outward = normalize(position);
  }
  let axis = select(outward, effect.direction, dot(effect.direction, effect.direction) > 0.0);
  return Launch(position, scatter(axis, effect.spread, effect.isFlat, rollDice(seed, 2u).xy));
}
