/**
 * Plays the platformer as someone at a keyboard would: it runs frames until it wants other keys than those `held`, and
 * returns them with its new `memory`. It refers to nothing outside itself, so that it can run in the page.
 */
export function playUntilKeysChange(game, { held = [], memory = { stop: 0, goal: 0, falls: 0 } }) {
  const { app, run } = game;
  const { state, course } = run;
  const follow = (each) => ({
    get x() {
      return each.getWorldPosition()[0];
    },
    get y() {
      return each.getWorldPosition()[1];
    },
    get z() {
      return each.getWorldPosition()[2];
    },
  });
  const stops = course.way.map(follow);
  const hasSpring = (number) => course.way[number].parent.children.some(({ name }) => name === 'spring');
  const node = run.level.find('hero');
  const hero = app.physics.getBody(node);
  const burrs = run.level.findAll('burr').map(follow);
  const distance = (one, other) => Math.hypot(one.x - other.x, one.z - other.z);
  const radiusOf = (number) => Number(/^island(\d)$/.exec(course.way[number].name)?.[1] ?? 1.5);

  function steerTo({ x, z }) {
    const beforeBraking = (way, speed) => way - (speed * Math.abs(speed)) / 56;
    const [east, south] = [beforeBraking(x - node.x, state.hero.speedX), beforeBraking(z - node.z, state.hero.speedZ)];
    // A key that is down stays so a little longer, which keeps the number of presses human.
    const push = (way, other, keys) => {
      const key = keys[Number(way > 0)];
      return Math.abs(way) > Math.max(0.3, Math.abs(other) * (held.includes(key) ? 0.15 : 0.6)) ? [key] : [];
    };
    return [...push(east, south, ['KeyA', 'KeyD']), ...push(south, east, ['KeyW', 'KeyS'])];
  }

  function inTheAir(next) {
    if (hero.verticalSpeed > 15 && hasSpring(memory.goal)) {
      if (distance(node, stops[memory.goal]) < 1.5) memory.stop = memory.goal++;
    }
    const isShort = memory.goal === next && distance(node, stops[next]) > radiusOf(next) - 0.3;
    const jumps =
      hero.verticalSpeed > 0 ? held.includes('Space') : isShort && hero.verticalSpeed < -2 && state.hero.hasSecondJump;
    return [...steerTo(stops[memory.goal]), ...(jumps ? ['Space'] : [])];
  }

  function onTheGround(next) {
    const [here, there] = [stops[memory.stop], stops[next]];
    const gap = distance(here, there) - radiusOf(memory.stop) - radiusOf(next);
    const involvesFerry = [memory.stop, next].some((number) => course.way[number].name === 'ferry');
    const isOpen = !hasSpring(memory.stop) && (!involvesFerry || (gap < 2.6 && there.y - here.y < 1.5));
    const isAtEdge =
      distance(node, here) > radiusOf(memory.stop) - 0.7 && distance(node, there) < distance(here, there);
    const isInDanger = burrs.some((burr) => distance(node, burr) < 2);
    memory.goal = isOpen ? next : memory.stop;
    // It waits for a ferry near the edge, outside the burrs' round.
    const share = isOpen ? 1 : radiusOf(memory.stop) > 2 ? (radiusOf(memory.stop) - 1) / distance(here, there) : 0;
    const keys = steerTo({ x: here.x + (there.x - here.x) * share, z: here.z + (there.z - here.z) * share });
    return ((isOpen && isAtEdge) || isInDanger) && !held.includes('Space') ? [...keys, 'Space'] : keys;
  }

  function chooseKeys() {
    if (state.falls !== memory.falls)
      Object.assign(memory, { stop: state.checkpoint, goal: state.checkpoint, falls: state.falls });
    if (hero.grounded && course.way.includes(hero.ground.node)) memory.stop = course.way.indexOf(hero.ground.node);
    const next = Math.min(memory.stop + 1, stops.length - 1);
    return hero.grounded ? onTheGround(next) : inTheAir(next);
  }

  let keys = held;
  while (`${keys}` === `${held}` && state.wonAt === null && state.clock < 120) {
    app.step(1 / 30);
    keys = chooseKeys();
  }
  const isOver = state.wonAt !== null || state.clock >= 120;
  return { held: isOver ? [] : keys, memory, isOver };
}
