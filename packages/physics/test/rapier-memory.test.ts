// A Rapier whose memory is not laid out as the pinned one's is refused, and never written to.
import * as rapier from '@dimforge/rapier3d-deterministic-compat';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { addressOf, viewMemory } from '../../physics-core/src/rapier/rapier-memory.js';
import { RapierTuning } from '../../physics-core/src/rapier/rapier-tuning.js';
import { withCode } from './support/stage.js';

const SPACE = { up: 1, unit: 1 };

beforeAll(() => rapier.init());

function createWorld() {
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  onTestFinished(() => world.free());
  return world;
}

/** What is found out about a build is kept, so each test has one of its own. */
const createBuild = (changes = {}) => ({ ...rapier, ...changes });

function readParameters(world) {
  const at = addressOf(world.integrationParameters.raw);
  return new Uint8Array(viewMemory(rapier, world).buffer.slice(at, at + 64));
}

function expectRefusal(world, build, words = /not the pinned one/) {
  const before = readParameters(world);
  const tune = () => new RapierTuning(SPACE, build, world);
  expect(tune).toThrow(withCode('SOLVER_UNAVAILABLE'));
  expect(tune).toThrow(words);
  expect(readParameters(world)).toEqual(before);
}

test('the pinned build is tuned', () => {
  const world = createWorld();
  const before = readParameters(world);
  new RapierTuning(SPACE, createBuild(), world);
  expect(readParameters(world)).not.toEqual(before);
});

test('a build that keeps its bodies in another way is refused', () => {
  class World extends rapier.World {
    createRigidBody(description) {
      return super.createRigidBody(description.setSoftCcdPrediction(0));
    }
  }
  expectRefusal(createWorld(), createBuild({ World }));
});

test.each([28, 40, 48])('a build with another parameter at byte %d is refused', (offset) => {
  class World extends rapier.World {
    constructor(gravity) {
      super(gravity);
      viewMemory(rapier, this).setFloat32(addressOf(this.integrationParameters.raw) + offset, 7, true);
    }
  }
  expectRefusal(createWorld(), createBuild({ World }));
});

test('bindings that hide their addresses are refused', () => {
  expect(() => addressOf({ ptr: 8 })).toThrow(withCode('SOLVER_UNAVAILABLE'));
});

test('bindings that do not show their memory are refused, and typed arrays are left as they were', () => {
  const world = createWorld();
  readParameters(world);
  world.serializationPipeline.raw.deserializeAll = () => {};
  expectRefusal(world, createBuild());
  expect(Object.hasOwn(Uint8Array.prototype, 'set')).toBe(false);
});

test('a frozen Uint8Array.prototype is named', () => {
  const world = createWorld();
  readParameters(world);
  // A real freeze could not be undone.
  const { defineProperty } = Reflect;
  const define = vi
    .spyOn(Reflect, 'defineProperty')
    .mockImplementation((target, ...rest) => target !== Uint8Array.prototype && defineProperty(target, ...rest));
  onTestFinished(() => define.mockRestore());
  expectRefusal(world, createBuild(), /Uint8Array.prototype is frozen/);
});
