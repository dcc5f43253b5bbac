import { expect, test } from 'vitest';
import { restoreClassNames } from '../src/source-transforms.js';

test('a class that refers to itself gets its name back, and no column moves', () => {
  const built = 'var Crate = class _Crate { static make() { return new _Crate(); } static my_Crate = 1; };';
  const restored = restoreClassNames(built);
  const Crate = new Function(`${restored} return Crate;`)();
  expect([Crate.name, Crate.make() instanceof Crate, Crate.my_Crate]).toEqual(['Crate', true, 1]);
  expect(restored).toHaveLength(built.length);
});

test('two classes of one name are left apart', () => {
  const built = 'var Body = class _Body {};\nvar Body2 = class _Body extends Body { copy = () => new _Body(); };';
  expect(restoreClassNames(built)).toBe(built);
});
