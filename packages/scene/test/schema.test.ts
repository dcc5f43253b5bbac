import {
  assignOptions,
  createBox,
  defineSchema,
  idOf,
  Mesh,
  property,
  SceneNode,
  SpotLight,
  schemaOf,
  setId,
  stableIdOf,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';

const DOOR = {
  speed: property.number(1, { above: 0, max: 10 }),
  side: property.choice(['left', 'right']),
  lever: property.reference(() => SceneNode),
  stops: property.list(property.record({ at: property.vector([0, 0]), wait: property.number(2) })),
};

class Door extends SceneNode {
  static schema = defineSchema(this, 'Door', DOOR);

  constructor(options = {}) {
    super(options);
    assignOptions(this, DOOR, options);
  }
}

test('options that are left out get their defaults, which no two objects share', () => {
  const [one, another] = [new Door({ speed: 3 }), new Door()];
  expect(one).toMatchObject({ speed: 3, side: 'left', lever: null, stops: [] });
  expect(one.stops).not.toBe(another.stops);
});

test.each([
  [{ speed: 0 }, RangeError, 'Door: speed is 0. Pass a finite number above 0 and at most 10.'],
  [{ speed: 11 }, RangeError, 'speed is 11'],
  [{ speed: Number.NaN }, RangeError, 'speed is NaN'],
  [{ speed: '2' }, RangeError, 'speed is "2"'],
  [{ side: 'up' }, Error, 'Door: side is "up". Pass one of: left, right.'],
  [{ lever: {} }, Error, 'Pass a SceneNode, or null.'],
  [{ stops: [{}, { at: [1, 2, 3] }] }, Error, 'Door: stops[1].at is [1, 2, 3]. Pass 2 finite numbers.'],
  [{ stops: [{ wiat: 1 }] }, Error, 'no other fields than: at, wait'],
])('%o is refused with the property, the value and the remedy', (options, type, message) => {
  expect(() => new Door(options)).toThrow(type);
  expect(() => new Door(options)).toThrow(message);
});

test("a clone has a subclass's properties, with references within the subtree turned to the copies", () => {
  const [room, outside] = [new SceneNode(), new SceneNode()];
  const lever = new SceneNode({ name: 'lever' });
  const door = room.add(new Door({ speed: 4, lever, stops: [{ at: [1, 2] }] }));
  room.add(new Door({ lever: outside }));
  room.add(lever);

  const [first, second, leverCopy] = room.clone().children;
  expect(first).toMatchObject({ speed: 4, stops: [{ at: [1, 2] }] });
  expect(first.stops[0].at).not.toBe(door.stops[0].at);
  expect(first.lever).toBe(leverCopy);
  expect(second.lever).toBe(outside);
});

test('what a schema reads makes an equal object, also of a class whose constructor takes no options', () => {
  const mesh = new Mesh(createBox(), new UnlitMaterial(), { name: 'crate' }).setPosition(1, 2, 3).setCustomValues(5);
  mesh.tint = 'red';
  const light = new SpotLight({ range: 4, outerConeAngle: 1 }).setScale(2);
  light.userData.room = 'hall';
  for (const original of [mesh, light]) {
    const schema = schemaOf(original);
    const made = schema.create(schema.read(original));
    onTestFinished(() => made.dispose());
    expect(made).toBeInstanceOf(original.constructor);
    expect(schema.read(made)).toEqual(schema.read(original));
  }
  expect(schemaOf(light).read(light)).toMatchObject({ range: 4, scale: [2, 2, 2], userData: { room: 'hall' } });
  expect(() => Mesh.schema.create({})).toThrow('Mesh: primitive is undefined. Pass a Primitive.');
});

test('setting a property by name checks the name and the value', () => {
  const door = new Door();
  Door.schema.set(door, 'position', [1, 0, 0]);
  expect(door.x).toBe(1);
  expect(() => Door.schema.set(door, 'speed', -1)).toThrow(RangeError);
  expect(() => Door.schema.set(door, '__proto__', {})).toThrow(/cannot be set.*speed/);
});

test('an id is given on first need and stays; a stable one is only ever set, and is not cloned', () => {
  const [node, other] = [new SceneNode(), new SceneNode()];
  expect(idOf(node)).toBe(idOf(node));
  expect(idOf(node)).not.toBe(idOf(other));
  expect(stableIdOf(node)).toBeNull();
  setId(node, 'door');
  expect([idOf(node), stableIdOf(node), stableIdOf(node.clone())]).toEqual(['door', 'door', null]);
  for (const id of ['', '#1', 7]) expect(() => setId(node, id)).toThrow(/setId/);
});

test('an instance whose setter refuses a value is disposed', () => {
  let made;
  class Gate extends SceneNode {
    static override readonly schema = defineSchema(this, 'Gate', {
      width: property.number(1, {
        get: (gate) => {
          made = gate;
          return 1;
        },
        set: () => {
          throw new RangeError('Too wide.');
        },
      }),
    });
  }
  expect(() => Gate.schema.create({ width: 2 })).toThrow('Too wide.');
  expect(made.disposed).toBe(true);
});
