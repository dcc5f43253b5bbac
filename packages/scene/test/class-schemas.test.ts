import {
  AmbientOcclusion,
  Bloom,
  createBox,
  defineSchema,
  Environment,
  Fog,
  Fxaa,
  Material,
  Mesh,
  OrderIndependentTransparency,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PhysicalMaterial,
  PostEffect,
  property,
  Scene,
  ScreenCamera,
  ScreenSpaceReflections,
  ShaderMaterial,
  Shadows,
  SpecularGlossinessMaterial,
  schemaOf,
  TemporalAntialiasing,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';

function own(object) {
  onTestFinished(() => object.dispose?.());
  return object;
}
const createTexture = () => new Texture({ width: 1, height: 1, data: new Uint8Array(4) });
const valuesOf = (object) => schemaOf(object).read(object);
const remake = (object) => own(schemaOf(object).create(valuesOf(object), object.constructor));

const PLAIN = Object.entries({
  PerspectiveCamera,
  OrthographicCamera,
  ScreenCamera,
  UnlitMaterial,
  PbrMaterial,
  PhysicalMaterial,
  SpecularGlossinessMaterial,
  Scene,
  Fog,
  Shadows,
  Bloom,
  AmbientOcclusion,
  Fxaa,
  TemporalAntialiasing,
  OrderIndependentTransparency,
  ScreenSpaceReflections,
});

/** A value that a property takes and that is not its default; undefined for kinds that need more than that. */
function otherValue(each) {
  if (each.type === 'boolean') return !each.default;
  if (each.type === 'choice') return each.choices.at(-1);
  if (each.type === 'color') return [0.25, 0.5, 0.75];
  if (each.type !== 'number') return undefined;
  const start = Number.isFinite(each.default) ? each.default : 2;
  return [start + 1, start + 0.25, start - 0.25].find((value) => each.accepts(value));
}

test.each(PLAIN)('a new %s has the defaults of its schema', (name, type) => {
  const values = valuesOf(own(new type()));
  const { properties, name: schemaName } = type.schema;
  expect(schemaName).toBe(name);
  expect([...properties].filter(([key, each]) => !each.equals(values[key], each.default)).map(([key]) => key)).toEqual(
    [],
  );
});

test.each(PLAIN)('a %s keeps every value through create, read and clone', (_, type) => {
  const { schema } = type;
  const given = Object.fromEntries([...schema.properties].map(([key, each]) => [key, otherValue(each)]));
  const object = own(schema.create(given));
  for (const copy of [object, remake(object), ...(object.clone ? [own(object.clone())] : [])]) {
    const lost = [...schema.properties].filter(
      ([key, each]) => given[key] !== undefined && !each.equals(schema.get(copy, key), given[key]),
    );
    expect(lost.map(([key]) => key)).toEqual([]);
  }
});

test("a mesh's clone leaves out none of its properties", () => {
  const given = Object.fromEntries([...Mesh.schema.properties].map(([key, each]) => [key, otherValue(each)]));
  const parts = { primitive: createBox(), material: new PbrMaterial(), customValues: [1, 2, 3, 4] };
  const mesh = own(Mesh.schema.create({ ...given, ...parts }));
  expect(valuesOf(own(mesh.clone()))).toEqual(valuesOf(mesh));
});

test('a material that blends for its opacity stops when that is gone, also once made from its values', () => {
  const material = remake(own(new PbrMaterial({ opacity: 0.5 })));
  expect([material.alphaMode, material.depthWrite]).toEqual(['blend', false]);
  material.opacity = 1;
  expect([material.alphaMode, material.depthWrite]).toEqual(['opaque', true]);
});

test("a material of one's own keeps its parameters, maps and properties, and is put back to its defaults", () => {
  const definition = { name: 'Rust', parameters: { age: 1 }, maps: { mask: 'linear' }, shader: [] };
  class Rust extends Material {
    static schema = defineSchema(this, 'Rust', { tags: property.list(property.string()) });
    tags = [];
    constructor() {
      super(definition);
    }
  }
  const texture = createTexture();
  const rust = own(new Rust());
  const fresh = valuesOf(rust);
  rust.setParameter('age', 3).setMap('mask', texture).setMapTransform('mask', { rotation: 1 }).tags.push('old');
  for (const copy of [remake(rust), own(rust.clone())]) {
    expect([copy.getNumber('age'), copy.getMapTransform('mask').rotation, copy.tags]).toEqual([3, 1, ['old']]);
    expect(copy.getMap('mask')).toBe(texture);
  }
  Rust.schema.write(rust, fresh);
  expect([rust.getNumber('age'), rust.getMap('mask'), rust.getMapTransform('mask').rotation]).toEqual([1, null, 0]);
});

test.each([
  [ShaderMaterial, { surface: 'fn surface(fragment: Fragment, material: Material) -> Surface { return Surface(); }' }],
  [PostEffect, { effect: 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return vec4f(); }' }],
])("%o keeps its user's parameters, and which of them are colours", (type, code) => {
  const noise = createTexture();
  const original = own(new type({ ...code, parameters: { glow: '#f00', speed: 1 }, textures: { noise } }));
  original.parameters.speed = 4;
  const copy = remake(original);
  expect({ ...copy.parameters }).toEqual({ glow: [1, 0, 0], speed: 4 });
  expect(copy.textures.noise).toBe(noise);
  copy.parameters.glow = '#00f';
  expect(copy.parameters.glow).toEqual([0, 0, 1]);
});

test('a texture and an environment are made again around what they hold', () => {
  const texture = createTexture().setSampling({ wrapU: 'clamp-to-edge', anisotropy: 4 });
  const environment = own(new Environment(texture, { sky: true, rotation: 2 }));
  expect(remake(texture).sampling).toEqual(texture.sampling);
  expect(remake(environment)).toMatchObject({ sky: true, rotation: 2, texture });
});

test('a clone keeps a parameter that was set past the range of its property', () => {
  const copy = own(own(new PbrMaterial()).setParameter('roughness', 2).setParameter('color', [1, 1, 1, 3]).clone());
  expect([copy.roughness, copy.opacity]).toEqual([2, 3]);
});

test('a texture with a schema of its own is cloned as its class, and one without as a plain texture', () => {
  class Decal extends Texture {
    static schema = defineSchema(this, 'Decal', { wear: property.fraction(0) });
    wear = 0;
  }
  class Dot extends Texture {
    constructor(gray) {
      super({ width: 1, height: 1, data: new Uint8Array(4).fill(gray) });
    }
  }
  const dot = own(new Dot(9));
  const decal = Object.assign(own(new Decal(dot.image, { name: 'scar', wrapU: 'clamp-to-edge' })), { wear: 0.5 });
  const [copy, plain] = [own(decal.clone()), own(dot.clone())];
  expect([copy.constructor, plain.constructor]).toEqual([Decal, Texture]);
  expect(copy).toMatchObject({ name: 'scar', wear: 0.5, sampling: decal.sampling });
  expect([copy.image === dot.image, plain.image === dot.image]).toEqual([true, true]);
});
