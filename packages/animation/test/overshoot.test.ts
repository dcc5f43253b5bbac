import { tween } from '@tickwork/animation';
import {
  AmbientOcclusion,
  Bloom,
  createFullscreenViewport,
  Fog,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  Shadows,
  SpotLight,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { useApp } from './support/rig.js';

const rig = useApp();
const spring = (time) => (time === 1 ? 1 : 1 - Math.exp(-3 * time) * Math.cos(20 * time));
const start = (target, to, easing, from) => tween(target, to, { duration: 1, easing, from, owner: rig.app.scene });
const kept = (resource) => rig.app.scene.keep(resource);

/** What `read` gives after each frame of a second. */
function watch(read) {
  return Array.from({ length: 60 }, () => {
    rig.app.step(1 / 60);
    return read();
  });
}

const view = () => createFullscreenViewport(kept(new PerspectiveCamera()), { exposure: 1 });
test.each([
  ['exposure', view, 1, 0, (value) => value >= 0],
  ['strength', () => new Bloom(), 0, 1, (value) => value >= 0 && value <= 1],
  ['threshold', () => new Bloom(), 1, 0, (value) => value >= 0],
  ['radius', () => new AmbientOcclusion(), 2, 0.01, (value) => value > 0],
  ['softness', () => new Shadows(), 0, 4, (value) => value >= 0 && value <= 4],
  ['density', () => new Fog({ density: 1 }), 1, 0, (value) => value >= 0],
  ['far', () => new Fog({ near: 10 }), 100, 11, (value) => value > 10],
  ['far', () => kept(new PerspectiveCamera({ near: 10 })), 100, 11, (value) => value > 10],
  ['near', () => kept(new OrthographicCamera({ far: 10 })), 0, 9.9, (value) => value < 10],
  ['fov', () => kept(new PerspectiveCamera()), 3.1, 0.05, (value) => value > 0 && value < Math.PI],
  ['intensity', () => kept(new PointLight()), 5, 0, (value) => value >= 0],
  ['outerConeAngle', () => kept(new SpotLight()), 0, 1.5, (value) => value >= 0 && value <= Math.PI / 2],
])('an overshoot of %s stays in range, and ends on its value (%#)', (name, create, from, to, isInRange) => {
  for (const easing of ['in-out-back', 'in-elastic', 'out-elastic', spring]) {
    const target = create();
    start(target, { [name]: to }, easing, { [name]: from });
    const values = watch(() => target[name]);
    expect(values.filter((value) => !isInRange(value))).toEqual([]);
    expect(values.at(-1)).toBe(to);
  }
});

test('an overshoot goes as far as the range does, and holds no other property back', () => {
  const material = kept(new PbrMaterial({ roughness: 0, emissiveIntensity: 0 }));
  start(material, { roughness: 0.95, emissiveIntensity: 1 }, 'out-back');
  const [roughness, intensity] = watch(() => [material.roughness, material.emissiveIntensity])[34];
  expect(roughness).toBeCloseTo(1, 3);
  expect(intensity).toBeCloseTo(1.1, 2);
});

test('limits that depend on each other stay in order, moved by one tween or by two', () => {
  const fogs = [new Fog(), new Fog()];
  start(fogs[0], { near: 49, far: 50 }, 'out-elastic');
  start(fogs[1], { far: 50 }, 'out-back');
  start(fogs[1], { near: 49.9 }, 'out-quint');
  expect(watch(() => fogs.every(({ near, far }) => near < far))).not.toContain(false);
  expect(fogs.flatMap(({ near, far }) => [near, far])).toEqual([49, 50, 49.9, 50]);
});

test('an end that is out of range is not hidden', () => {
  const bloom = new Bloom();
  start(bloom, { strength: 2 }, 'out-back');
  expect(watch(() => bloom.strength).at(-1)).toBe(2);
  start(kept(new PbrMaterial()), { roughness: -0.01 }, 'out-back');
  expect(() => rig.app.step(0.6)).toThrow('roughness is -0.01');
});
