// Gives another process the bodies and joints that play has made and that a game's state refers to.

import type { HandleRecipe, StateHandles } from '@tickwork/scene';
import { SceneNode } from '@tickwork/scene';
import { simulationOf } from '../bodies/body-base.js';
import { BodyRecord, type BodyState, createBodyState, JointRecord, recordsByFacade } from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import { createStandIn, loadState } from './saved-world.js';
import type { Simulation } from './simulation.js';

type Data = { joint: JointDescription } | Pick<BodyState, 'settings' | 'character'>;

/** @param isOwn Whether a simulation is the world's. The world may be gone by the time that it is asked. */
export function createWorldHandles(
  isOwn: (simulation: Simulation) => boolean,
  require: () => Simulation,
): StateHandles {
  return {
    describe(target): HandleRecipe<Data> | undefined {
      const record = recordsByFacade.get(target);
      if (!record || !isOwn(simulationOf(record instanceof JointRecord ? record.body.facade : target))) return;
      if (record instanceof JointRecord)
        return { owners: [record.body.facade, record.other?.facade], data: { joint: record.description } };
      return { owners: [record.node], data: { settings: record.state.settings, character: record.state.character } };
    },
    make({ owners, data }: HandleRecipe<Data>, mayTake): object {
      const simulation = require();
      if ('joint' in data) {
        const [body, other] = owners.map((owner) => recordsByFacade.get(owner as object));
        if (!(body instanceof BodyRecord) || other instanceof JointRecord) throw new Error('a joint has no body.');
        const joint = Object.assign(new JointRecord(body, other ?? null, data.joint), { disposed: true });
        joint.facade = simulation.createJointFacade(joint);
        recordsByFacade.set(joint.facade, joint);
        return joint.facade;
      }
      const [node] = owners;
      const present = simulation.byNode.get(node as SceneNode);
      if (present && !present.state.character === !data.character && mayTake(present.facade)) return present.facade;
      const state = loadState({
        ...createBodyState(data.settings, { fit: null, parts: [] }),
        character: data.character,
      });
      const body = node instanceof SceneNode && !node.disposed ? new BodyRecord(node, state) : createStandIn('', state);
      body.disposed = true;
      simulation.giveFacade(body);
      return body.facade;
    },
  };
}
