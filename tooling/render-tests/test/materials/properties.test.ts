import { flushPendingDisposals } from '@tickwork/lifetime';
import { PbrMaterial, PhysicalMaterial, ShaderMaterial, Texture } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';

const texture = () => new Texture({ width: 1, height: 1, data: new Uint8Array(4) });
const codeOf = (material) => material.definition.shader.map(({ code }) => code).join('\n');
const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';

describe('PhysicalMaterial', () => {
  test.each([
    ['clearcoat', 1, 0, 'sampleClearcoatMap'],
    ['sheenColor', [0, 0, 0.1], '#000', 'sampleSheenColorMap'],
    ['transmission', 0.5, 0, 'sampleTransmissionMap'],
    ['anisotropy', 1, 0, 'sampleAnisotropyMap'],
    ['iridescence', 1, 0, 'sampleIridescenceMap'],
  ])('holds the code of %s only while it is on, and its clone does too', (name, on, off, call) => {
    const material = new PhysicalMaterial();
    const plain = material.definition;
    expect(codeOf(material) + codeOf(new PbrMaterial())).not.toContain(call);
    material.setParameter(name, on);
    expect(codeOf(material)).toContain(call);
    expect(material.definition.viewFeature !== undefined).toBe(name === 'transmission');
    expect(material.clone().definition).toBe(material.definition);
    material[name] = off;
    expect(material.definition).toBe(plain);
  });

  test("has glTF's defaults, but for a factor whose map is given", () => {
    const defaults = { ior: 1.5, specular: 1, thickness: 0, attenuationDistance: Infinity, iridescenceIor: 1.3 };
    expect(new PhysicalMaterial()).toMatchObject(defaults);
    const options = { clearcoatMap: texture(), sheenColorMap: texture(), transmissionMap: texture(), transmission: 0 };
    expect(new PhysicalMaterial(options)).toMatchObject({ clearcoat: 1, sheenColor: [1, 1, 1], transmission: 0 });
  });

  test.each([
    ['ior', 0.5],
    ['clearcoat', 2],
    ['thickness', -1],
    ['attenuationDistance', 0],
    ['anisotropyRotation', Number.NaN],
  ])('refuses %s = %d by name', (name, value) => {
    expect(() => new PhysicalMaterial({ [name]: value })).toThrow(`${name} is ${value}`);
  });
});

describe('ShaderMaterial', () => {
  test('equal code and kinds of parameters share a definition, whatever their values and order', () => {
    const first = new ShaderMaterial({ surface, parameters: { speed: 1, glow: '#f00' } });
    const second = new ShaderMaterial({ surface, name: 'other', parameters: { glow: [0, 1, 0], speed: 2 } });
    expect(second.definition).toBe(first.definition);
    expect([{ ...first.parameters }, { ...second.parameters }]).toEqual([
      { speed: 1, glow: [1, 0, 0] },
      { speed: 2, glow: [0, 1, 0] },
    ]);
    const vector = new ShaderMaterial({ surface, parameters: { speed: [1, 1], glow: '#f00' } });
    expect(vector.definition).not.toBe(first.definition);
  });

  test('a clone has values of its own and holds the textures', () => {
    const noise = texture();
    const original = new ShaderMaterial({ surface, parameters: { speed: 1 }, textures: { noise }, doubleSided: true });
    original.parameters.speed = 2;
    const copy = original.clone();
    original.parameters.speed = 3;
    original.dispose();
    flushPendingDisposals();
    expect([copy.parameters.speed, copy.textures.noise === noise, copy.doubleSided]).toEqual([2, true, true]);
    copy.dispose();
    flushPendingDisposals();
    expect(noise.disposed).toBe(true);
  });

  test('a misspelt or ill-sized parameter is refused', () => {
    const { parameters } = new ShaderMaterial({ surface, parameters: { wind: [1, 0] } });
    expect(() => Object.assign(parameters, { wnd: [0, 1] })).toThrow('wnd');
    expect(() => Object.assign(parameters, { wind: 1 })).toThrow('Pass 2 numbers');
  });

  test.each([
    [{ parameters: { 'wave-height': 1 } }, 'parameter "wave-height" cannot be named in WGSL'],
    [{ parameters: { loop: 1 } }, 'parameter "loop" cannot be named in WGSL'],
    [{ textures: { '2d': null } }, 'texture "2d" cannot be named in WGSL'],
    [{ parameters: { isOn: true } }, 'parameter "isOn" is true'],
    [{ parameters: { glow: '#f008' } }, 'without alpha'],
    [{ textures: { noise: 'noise.png' } }, 'Pass a Texture'],
    [{ surface: undefined }, 'surface is undefined'],
    [{ surface: `/* /* */ ${surface} */` }, 'fn surface(fragment: Fragment, material: Material) -> Surface'],
    [{ vertex: '\n\nfn vertex(model: Model) -> Vertex { return model.vertex; }' }, 'vertex:3:'],
    [{ uniforms: {} }, 'an option is "uniforms"'],
  ])('refuses %j', (options, message) => {
    expect(() => new ShaderMaterial({ surface, ...options })).toThrow(message);
  });
});
