import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  Material,
  MaterialHook,
  PbrMaterial,
  PhysicalMaterial,
  ShaderMaterial,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';

const surface = 'fn surface(base: Surface, fragment: Fragment, material: Material) -> Surface { return base; }';
const color = 'fn color(shaded: vec4<f32>, f: Fragment, m: Material,) -> vec4<f32> { return shaded; }';
const SNOW = new MaterialHook({ surface, parameters: { depth: 0.5, drift: [1, 2] }, maps: { flakes: 'linear' } });
const FLASH = new MaterialHook({ color, parameters: { flash: '#f00' } });

function own(object) {
  onTestFinished(() => object.dispose());
  return object;
}
const createTexture = () => new Texture({ width: 1, height: 1, data: new Uint8Array(4) });

test('a hook that stays keeps its values, and one that goes lets go of its textures', () => {
  const material = own(new PbrMaterial({ roughness: 0.25, alphaCutoff: 0.125, hooks: [SNOW] }));
  const texture = createTexture();
  material
    .setParameter('depth', 3)
    .setMap('flakes', texture)
    .setMapTransform('flakes', { offset: [1, 2] });
  material.hooks = [FLASH, SNOW];
  expect([material.getNumber('depth'), material.getVector('drift'), material.getVector('flash')]).toEqual([
    3,
    [1, 2],
    [1, 0, 0],
  ]);
  expect([material.getMap('flakes'), material.getMapTransform('flakes').offset]).toEqual([texture, [1, 2]]);

  material.hooks = [];
  flushPendingDisposals();
  expect([material.roughness, material.alphaCutoff, texture.disposed]).toEqual([0.25, 0.125, true]);
  expect(material.definition).toBe(own(new PbrMaterial()).definition);
  material.hooks = [SNOW];
  expect([material.getNumber('depth'), material.getMapTransform('flakes').offset]).toEqual([0.5, [0, 0]]);
});

test.each([
  ['PhysicalMaterial', () => new PhysicalMaterial({ clearcoat: 1, hooks: [SNOW] })],
  ['bare Material', () => new Material(own(new PbrMaterial()).definition, { hooks: [SNOW] })],
])('the clone of a %s has its hooks, and values of its own', (_, create) => {
  const material = own(create()).setParameter('depth', 2).setMap('flakes', createTexture());
  const copy = own(material.clone());
  material.setParameter('depth', 3);
  expect([copy.getNumber('depth'), copy.getMap('flakes')]).toEqual([2, material.getMap('flakes')]);
  expect(copy.definition).toBe(material.definition);
});

test('hooks that differ only in their defaults share a definition', () => {
  const blue = own(new UnlitMaterial({ hooks: [new MaterialHook({ color, parameters: { flash: '#00f' } })] }));
  expect(blue.definition).toBe(own(new UnlitMaterial({ hooks: [FLASH] })).definition);
  expect(blue.getVector('flash')).toEqual([0, 0, 1]);
});

test.each([
  [{ fragment: color }, 'one of: vertex, surface, color'],
  [{}, 'at least one of: vertex, surface, color'],
  [{ surface: color }, 'fn surface(base: Surface, fragment: Fragment, material: Material) -> Surface'],
  [{ color, parameters: { 'a b': 1 } }, '"a b" cannot be named'],
  [{ color, parameters: { flash: NaN } }, '"flash" defaults to [NaN]'],
  [{ color, maps: { noise: null } }, 'one of: srgb, linear'],
])('the hook %j is refused', (options, message) => {
  expect(() => new MaterialHook(options)).toThrow(message);
});

test.each([
  [SNOW, 'an array of MaterialHook'],
  [[{ color }], 'an array of MaterialHook'],
  [[SNOW], 'only those that it has: vertex, color'],
  [[FLASH, FLASH], 'it has "flash" already'],
  [[new MaterialHook({ color, parameters: { opacity: 1 } })], 'it has "opacity" already'],
  [[new MaterialHook({ color, maps: { colorMap: 'srgb' } })], 'it has "colorMap" already'],
])('hooks that do not fit are refused, and change nothing (%#)', (hooks, message) => {
  const material = own(new UnlitMaterial({ hooks: [FLASH] })).setColor('flash', '#0f0');
  expect(() => Object.assign(material, { hooks })).toThrow(message);
  expect([material.hooks, material.getVector('flash')]).toEqual([[FLASH], [0, 1, 0]]);
});

test('a ShaderMaterial refuses hooks', () => {
  const code = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';
  expect(() => Object.assign(own(new ShaderMaterial({ surface: code })), { hooks: [FLASH] })).toThrow('takes no hooks');
});
