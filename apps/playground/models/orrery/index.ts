import { bakeOcclusion } from '../toolkit/occlusion.js';
import type { Part } from '../toolkit/part.js';
import { writeGlb } from '../toolkit/write-glb.js';
import { gearTrain } from './gears.js';
import { solarSystem } from './planets.js';
import { plinth } from './plinth.js';

/** The scene that the viewer opens on, as a .glb file. */
export default function makeOrrery(): Promise<Uint8Array> {
  const orrery: Part = { name: 'Orrery', children: [plinth(), gearTrain(), solarSystem()] };
  return writeGlb(orrery, bakeOcclusion(orrery, 2.5));
}
