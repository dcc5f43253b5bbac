import { flushPendingDisposals } from '@tickwork/lifetime';
import { MaterialHook, Primitive, ShaderMaterial, UnlitMaterial } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';

const position = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const color = 'fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f { return shaded; }';

function own(object) {
  onTestFinished(() => object.dispose());
  return object;
}

test('a primitive holds attributes by name, clones them, and lets go of one that is removed', () => {
  const primitive = own(new Primitive({ position, attributes: { sway: [1, 2, 3], constructor: position } }));
  const { buffer } = primitive.getAttribute('sway');
  const copy = own(primitive.clone());
  primitive.update('sway', [9], 1).set({ uv: [0, 0, 0, 0, 0, 0] });
  expect(primitive.attributeNames).toEqual(['position', 'uv', 'constructor', 'sway']);
  expect([[...buffer.data], [...copy.getAttribute('sway').buffer.data]]).toEqual([
    [1, 9, 3],
    [1, 2, 3],
  ]);
  expect(copy.getAttribute('constructor').components).toBe(3);
  primitive.set({ attributes: { sway: null } });
  flushPendingDisposals();
  expect([primitive.getAttribute('sway'), buffer.disposed]).toEqual([null, true]);
});

test.each([
  [{ attributes: { sway: [1, 2] } }, 'Give it 1 to 4 for each vertex'],
  [{ attributes: { sway: Array(15).fill(0) } }, 'has 5 components'],
  [{ attributes: { sway: [1, 2, NaN] } }, 'sway[2] is NaN'],
  [{ attributes: { normal: position } }, 'Give it outside "attributes"'],
  [{ attributes: { 'a-b': position } }, 'cannot spell "a-b"'],
  [{ attributes: Object.fromEntries([...'abcdefg'].map((name) => [name, position])) }, 'it has 8 attributes'],
  [{ position: [...position, ...position] }, '"heat" has 3 vertices'],
])('%j is refused, and changes nothing', (data, message) => {
  const primitive = own(new Primitive({ position, attributes: { heat: [1, 2, 3] } }));
  expect(() => primitive.set(data)).toThrow(message);
  expect(primitive.attributeNames).toEqual(['position', 'heat']);
});

test.each([
  [{ attributes: { sway: 'float' } }, 'one of: f32, vec2f, vec3f, vec4f'],
  [{ attributes: { uv: 'vec2f' } }, 'model.vertex.uv'],
  [{ attributes: { sway: 'f32' }, varyings: { sway: 'vec2f' } }, 'one of: f32'],
  [{ varyings: Object.fromEntries([...'abcde'].map((name) => [name, 'f32'])) }, 'Pack them into 4'],
  [{ attributes: { sway: 'f32' }, color: color.replace('shaded;', 'shaded * attributes.sway;') }, 'read varyings.sway'],
])('a hook with %j is refused', (options, message) => {
  expect(() => new UnlitMaterial({ hooks: [new MaterialHook({ color, ...options })] })).toThrow(message);
});

test('two hooks share an attribute, but no other varying', () => {
  const passing = new MaterialHook({ color, attributes: { sway: 'f32' }, varyings: { sway: 'f32' } });
  expect(own(new UnlitMaterial({ hooks: [passing, passing] })).definition.varyings).toEqual({ sway: 'f32' });
  const making = new MaterialHook({ color, varyings: { height: 'f32' } });
  expect(() => new UnlitMaterial({ hooks: [making, making] })).toThrow('"height"');
});

test("a ShaderMaterial's clone has its attributes and varyings", () => {
  const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';
  const material = own(new ShaderMaterial({ surface, attributes: { sway: 'f32' }, varyings: { height: 'f32' } }));
  expect(own(material.clone()).definition).toBe(material.definition);
  expect(material.definition).toMatchObject({ attributes: { sway: 'f32' }, varyings: { height: 'f32' } });
});
