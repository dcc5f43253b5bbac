import { expect } from 'vitest';

/** The shapes of a lab, each about `size` across. Those with no inside are only scenery. */
export function listShapes({ box, ball, capsule, vector, unit, is3D }, size, random) {
  const cloud = (count) =>
    Array.from({ length: count }, () => vector(...[0, 1, 2].map(() => (random() - 0.5) * size))).flat();
  const solid = {
    box: box(size, size * (0.1 + random())),
    ball: ball(size / 2),
    capsule: capsule(size / 4, size),
    hull: { type: 'hull', points: cloud(9) },
    compound: { type: 'compound', shapes: [ball(size / 3), { ...box(size / 2), position: vector(size / 2, 0) }] },
    ...(is3D && { cylinder: { type: 'cylinder', radius: size / 2, height: size * (0.1 + random()) } }),
  };
  const heights = Array.from({ length: 25 }, () => (random() * size) / 3);
  const cells = Array.from({ length: 24 }, (_, at) => at > 7 || random() < 0.5);
  const tile = (size * unit) / 2;
  const hollow = is3D
    ? {
        mesh: { type: 'mesh', points: cloud(6), indices: [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4] },
        heightField: { type: 'heightField', heights, columns: 5, width: 3 * size, depth: 3 * size },
      }
    : {
        chain: { type: 'chain', points: heights.flatMap((y, at) => vector(((at - 12) * size) / 4, y)) },
        tiles: { type: 'tiles', cells, columns: 8, tileWidth: tile, tileHeight: tile, position: vector(-2 * size, 0) },
      };
  return { solid, all: { ...solid, ...hollow } };
}

/** Throws every solid shape at every shape, in a closed room. The world must live, and nothing may gain speed wildly. */
export async function fuzzPairs(open, seed) {
  let state = seed * 7919 + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const pick = (...values) => values[Math.floor(random() * values.length)];
  const lab = await open({ rate: pick(30, 60, 144) });
  const { add, box, run, velocityOf } = lab;
  const { solid, all } = listShapes(lab, 1, random);
  const thrown = [];
  let x = 0;
  for (const name of Object.keys(solid)) {
    for (const otherName of Object.keys(all)) {
      x += 30;
      for (const [dx, dy] of [
        [-11, 0],
        [11, 0],
        [0, 11],
        [0, -11],
      ])
        add(x + dx, dy, box(14), { type: 'fixed' });
      const type = otherName in solid ? pick('dynamic', 'fixed', 'kinematic') : pick('fixed', 'kinematic');
      const material = () => ({ restitution: pick(0, 0.5, 1), friction: pick(0, 0.5, 1), continuous: random() < 0.3 });
      add(x, -1, listShapes(lab, pick(0.5, 1.5), random).all[otherName], {
        type,
        angle: pick(0, random()),
        ...material(),
      });
      const [speed, spin, size] = [pick(0, 5, 30, 300), pick(0, 10, 200), pick(0.1, 0.5, 1)];
      const settings = { velocity: [(random() - 0.5) * speed * 0.3, -speed], spin, angle: random() * 6, ...material() };
      const body = add(x + (random() - 0.5) * 0.4, 2, listShapes(lab, size, random).solid[name], settings);
      thrown.push({ body, most: 3 * (speed + spin * size + 15), label: `seed ${seed}: ${name} at ${otherName}` });
    }
  }
  run(1.5);
  for (const { body, most, label } of thrown) expect.soft(Math.hypot(...velocityOf(body)), label).toBeLessThan(most);
}
