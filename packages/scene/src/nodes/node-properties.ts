import { $hooks, $page, $slot } from '../keys.js';
import { copyNumbers, TRS_LENGTH, TRS_POSITION, TRS_ROTATION, TRS_SCALE } from '../math/trs.js';
import type { Property } from '../schema/property.js';
import * as property from '../schema/property-makers.js';
import type { Values } from '../schema/schema.js';
import type { SceneNode } from './scene-node.js';

/** What a node that has no `userData` reads as, since reading that property would make one. */
const NO_DATA = /* @__PURE__ */ Object.freeze({});

const clonePart =
  (part: number, length: number) =>
  (node: SceneNode, copy: SceneNode): void =>
    copyNumbers(
      copy[$page].local,
      copy[$slot] * TRS_LENGTH + part,
      node[$page].local,
      node[$slot] * TRS_LENGTH + part,
      length,
    );

type Name = 'name' | 'position' | 'rotation' | 'scale' | 'visible' | 'layers' | 'userData';

/** The properties of every node. */
export const NODE_PROPERTIES: Readonly<Record<Name, Property>> = {
  name: property.string(''),
  position: property.vector([0, 0, 0], {
    get: (node: SceneNode) => node.getPosition(),
    set: (node: SceneNode, values) => node.setPosition(values[0], values[1], values[2]),
    clone: clonePart(TRS_POSITION, 3),
  }),
  rotation: property.vector([0, 0, 0, 1], {
    get: (node: SceneNode) => node.getRotation(),
    set: (node: SceneNode, values) => node.setRotation(values[0], values[1], values[2], values[3]),
    clone: clonePart(TRS_ROTATION, 4),
  }),
  scale: property.vector([1, 1, 1], {
    get: (node: SceneNode) => node.getScale(),
    set: (node: SceneNode, values) => node.setScale(values[0], values[1], values[2]),
    clone: clonePart(TRS_SCALE, 3),
  }),
  visible: property.boolean(true),
  layers: property.mask(),
  userData: property.data(
    {},
    {
      get: (node: SceneNode) => node[$hooks]?.userData ?? NO_DATA,
      set({ userData }: SceneNode, values): void {
        for (const key of Object.keys(userData)) delete userData[key];
        Object.defineProperties(userData, Object.getOwnPropertyDescriptors({ ...(values as Values) }));
      },
    },
  ),
};
