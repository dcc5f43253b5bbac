// Finds keys that lead through a level of Glimmerwood, by trying moves and going back to snapshots when they fail.

const RIGHT = 'ArrowRight';
const JUMP = 'Space';
const KEYS = [RIGHT, JUMP];
/** In turn: keys, and the steps for which they are held. After any move the fox goes right until it has landed. */
const MOVES = {
  run: [[[RIGHT], 8]],
  leap: [
    [[RIGHT, JUMP], 22],
    [[RIGHT], 1],
  ],
  hop: [
    [[RIGHT, JUMP], 6],
    [[RIGHT], 1],
  ],
  wait: [[[], 20]],
};
/** A raft is back within this many. */
const MOST_WAITS = 30;

/** Keys and their steps, from the start of the current level to its door. */
export function findRoute({ app, replay, controls, trip }) {
  const { state, level } = trip;
  const fox = app.physics.getBody(level.find('fox'));
  const rafts = trip.objectsOf('raft');
  const seen = new Set();

  function hold(keys, steps) {
    for (const key of KEYS) controls.setControl(key, Number(keys.includes(key)));
    for (let step = 0; step < steps; step++) app.step(1 / 60);
    return [keys, steps];
  }

  function explore(waits) {
    const { x } = fox.node;
    const mayWait = waits < MOST_WAITS && rafts.some((raft) => x > raft.x - 30 && x < raft.x + raft.properties.right);
    const snapshot = replay.snapshot();
    try {
      for (const [name, move] of Object.entries(MOVES)) {
        if (name === 'wait' && !mayWait) continue;
        const route = move.map(([keys, steps]) => hold(keys, steps));
        while (!fox.grounded && state.hurtAt === null) route.push(hold([RIGHT], 1));
        if (state.homeAt !== null) return route;
        const place = `${fox.node.x >> 2} ${fox.node.y >> 2} ${mayWait ? replay.step >> 4 : ''}`;
        if (state.hurtAt === null && !seen.has(place)) {
          seen.add(place);
          const rest = explore(waits + Number(name === 'wait') - (mayWait ? 0 : waits));
          if (rest) return [...route, ...rest];
        }
        replay.restore(snapshot);
      }
      return null;
    } finally {
      snapshot.dispose();
    }
  }

  const start = hold([], 2);
  const route = explore(0);
  if (route === null) throw new Error(`No way through ${level.name} was found. It got to ${[...seen].at(-1)}.`);
  hold([], 1);
  return route.reduce(
    (merged, [keys, steps]) => {
      const last = merged.at(-1);
      if (`${last[0]}` === `${keys}`) last[1] += steps;
      else merged.push([keys, steps]);
      return merged;
    },
    [start],
  );
}
