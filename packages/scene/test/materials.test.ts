import { Material, PbrMaterial, parseColor, SpecularGlossinessMaterial, UnlitMaterial } from '@tickwork/scene';
import { Color } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { $structureVersion, $values } from '../src/keys.js';
import { captureLog, createTexture, errorWith, expectClose } from './support.js';

describe('a colour', () => {
  const NAMES =
    'black silver gray grey white maroon red purple fuchsia magenta green lime olive yellow navy blue teal aqua cyan orange';
  const SPELLINGS = [
    '#c84',
    '#CC8844',
    '#010203',
    0xcc8844,
    0xff,
    'rgb(204, 136, 68)',
    'rgb(80%, 50%, 0%)',
    'hsl(30, 57%, 53%)',
    'hsl(300, 100%, 20%)',
  ];

  test('that is a string or a number is sRGB, and agrees with three.js', () => {
    for (const color of [...SPELLINGS, ...NAMES.split(' ')])
      expectClose(parseColor(color), [...new Color(color), 1], 1e-8);
  });

  test('may be spelled in CSS’s newer ways, with an alpha that stays linear', () => {
    expectClose(parseColor(' RGB(204 136 68 / 50%) '), [...new Color('#c84'), 0.5], 1e-8);
    expectClose(parseColor('hsla(-120deg 100% 50% / .25)'), [0, 0, 1, 0.25]);
    expect([parseColor('#ff000033'), parseColor('transparent')].flat()).toEqual([1, 0, 0, 0.2, 0, 0, 0, 0]);
  });

  test('that is an array is linear, and may exceed 1', () => {
    expect(parseColor(Float32Array.of(0.5, 4, 0))).toEqual([0.5, 4, 0, 1]);
  });

  test.each(
    [
      ...['', '#12345', 'cc8844', 'constructor', 'rgb(1, 2)', 'rgb(1px 2 3)', 'hsl(0.5px 50% 50%)'],
      ...[-1, 0.5, 0xff00ff80, null, undefined, { r: 1, g: 1, b: 1 }],
    ]
      .map((color) => [color])
      .concat([[[1, 1]], [[1, 1, Number.NaN]]]),
  )('%o is refused', (color) => {
    const out = [7, 7, 7, 7];
    expect(() => parseColor(color, out)).toThrow(errorWith('INVALID_COLOR'));
    expect(out).toEqual([7, 7, 7, 7]);
  });
});

test('a material blends when it is made translucent, unless it is told otherwise', () => {
  const modes = [
    {},
    { opacity: 0.5 },
    { color: '#fff8' },
    { blendMode: 'additive' },
    { opacity: 0.5, alphaMode: 'mask' },
  ]
    .map((options) => new UnlitMaterial(options))
    .map(({ alphaMode, depthWrite }) => `${alphaMode} ${depthWrite}`);
  expect(modes).toEqual(['opaque true', 'blend false', 'blend false', 'blend false', 'mask true']);
});

test('opacity wins over a colour’s alpha, and survives a colour that states none', () => {
  const material = new PbrMaterial({ opacity: 0.25, color: [1, 1, 1, 0.5] });
  material.color = 'red';
  expect(material.color).toEqual([1, 0, 0, 0.25]);
});

test('defaults let a map show in full, and an unlit colour exactly', () => {
  const map = createTexture();
  const mapped = new PbrMaterial({ emissiveMap: map, metallicRoughnessMap: map, roughness: 0.3 });
  expect([mapped.emissive, mapped.metallic, mapped.roughness]).toEqual([[1, 1, 1], 1, 0.3]);
  expect([new PbrMaterial().toneMapped, new UnlitMaterial().toneMapped]).toEqual([true, false]);
});

test('every change is signalled, and only those beyond numbers ask for a new pipeline', () => {
  const material = new PbrMaterial();
  const listener = vi.fn();
  material.onChange.add(listener);
  Object.assign(material, { color: 'red', opacity: 0.5, roughness: 1, alphaCutoff: 0.1, toneMapped: false });
  material.setMapTransform('colorMap', { offset: [1, 0] });
  expect([listener.mock.calls.length, material[$structureVersion]]).toEqual([6, 0]);
  Object.assign(material, { doubleSided: true, alphaMode: 'mask', normalMap: createTexture(), depthTest: true });
  material.setMapTransform('colorMap', { uvSet: 1 });
  expect([listener.mock.calls.length, material[$structureVersion]]).toEqual([10, 4]);
});

test.each([PbrMaterial, UnlitMaterial, SpecularGlossinessMaterial])('a clone of a %o shares only textures', (Kind) => {
  const original = new Kind({ name: 'paint', color: '#c84', doubleSided: true, colorMap: createTexture() });
  original.setMapTransform('colorMap', { scale: [2, 3], uvSet: 1 });
  const copy = original.clone();
  expect([copy.constructor, copy.name, copy[$values]]).toEqual([Kind, 'paint', original[$values]]);
  expect(copy.colorMap).toBe(original.colorMap);
  Object.assign(original, { color: 'black', doubleSided: false }).setMapTransform('colorMap', { scale: [1, 1] });
  expect([copy.color, copy.doubleSided]).toEqual([parseColor('#c84'), true]);
  expect(copy.getMapTransform('colorMap')).toEqual({ uvSet: 1, offset: [0, 0], rotation: 0, scale: [2, 3] });
});

test('a map that is disposed directly reads as empty', () => {
  captureLog();
  const material = new PbrMaterial({ colorMap: createTexture() });
  material.colorMap.dispose();
  expect([material.colorMap, material.clone().colorMap]).toEqual([null, null]);
});

test('a material of the user’s own definition keeps its parameters apart', () => {
  const parameters = { tint: [1, 1, 1], speed: 2, centre: [3, 4], depth: 5 };
  const water = new Material({ name: 'Water', parameters, maps: { foam: 'linear' }, shader: [] });
  const copy = water.setColor('tint', '#ff000000').setParameter('speed', 7).setNumber('centre', 1, 8).clone();
  expect(Object.keys(parameters).map((name) => copy.getVector(name))).toEqual([[1, 0, 0], [7], [3, 8], [5]]);
  expect(() => water.setParameter('centre', 1)).toThrow(/Pass 2 numbers/);
  expect(() => water.setColor('centre', 'red')).toThrow(RangeError);
  expect(() => water.getNumber('speed', 1)).toThrow(RangeError);
  expect(() => water.setMap('colorMap', null)).toThrow(errorWith('INVALID_ARGUMENT', 'foam'));
});

test('bad settings are refused with what would do', () => {
  expect(() => new PbrMaterial({ metalness: 1 })).toThrow(errorWith('INVALID_ARGUMENT', 'metallic'));
  expect(() => new PbrMaterial(0xff0000)).toThrow(errorWith('INVALID_ARGUMENT', 'an object of options'));
  expect(() => new PbrMaterial({ alphaMode: 'BLEND' })).toThrow(errorWith('INVALID_ARGUMENT', 'opaque, mask, blend'));
  expect(() => new PbrMaterial({ colorMap: Promise.resolve() })).toThrow(errorWith('INVALID_ARGUMENT', 'await'));
  expect(() => new PbrMaterial({ opacity: 50 })).toThrow(/opacity is 50/);
  expect(() => new PbrMaterial().setMapTransform('colorMap', { scale: 2 })).toThrow(RangeError);
  expect(() => new Material()).toThrow(errorWith('INVALID_ARGUMENT', 'MaterialDefinition'));
});
