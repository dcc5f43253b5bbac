import { readFileSync, writeFileSync } from 'node:fs';
import { PhysicsWorld } from '@tickwork/physics';
import { createJsonSchema, ENGINE_TYPES } from '@tickwork/scene-files';
import Ajv from 'ajv';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, fileOf } from './support.js';

const FIXTURE = readFileSync(new URL('fixtures/version-1.scene.json', import.meta.url), 'utf8');
const PUBLISHED = new URL('../scene.schema.json', import.meta.url);

test('a stored file of version 1 opens whole, and saves as it was', async () => {
  const { load, roundTrip, warnings } = createProject({ 'stored.json': FIXTURE });
  const physics = new PhysicsWorld();
  onTestFinished(() => physics.dispose());
  await physics.initialize();
  const scene = await load('stored.json', { physics });
  const [crate, taxi] = scene.children;
  expect([scene.fog.near, physics.getBody(crate).mass, taxi.findAll('Wheel').length, warnings]).toEqual([3, 3, 1, []]);
  expect((await roundTrip(scene, { physics })).json).toEqual(JSON.parse(FIXTURE));
});

test("the published JSON Schema is that of the engine's classes. UPDATE_SCHEMA=1 writes it", async () => {
  const schema = await createJsonSchema(ENGINE_TYPES);
  if (process.env.UPDATE_SCHEMA) writeFileSync(PUBLISHED, `${JSON.stringify(schema, null, 2)}\n`);
  expect(JSON.parse(readFileSync(PUBLISHED, 'utf8'))).toEqual(schema);
  const names = ENGINE_TYPES.flatMap((group) => group.names);
  expect(names.filter((name) => !JSON.stringify(schema).includes(`"${name}"`))).toEqual([]);

  const validate = new Ajv({ strict: false }).compile(schema);
  expect(validate(JSON.parse(FIXTURE)), JSON.stringify(validate.errors)).toBe(true);
  for (const properties of [{ intensity: -1 }, { position: [1, 2] }, { color: true }]) {
    expect(validate(fileOf([{ id: 'root', type: 'SpotLight', properties }]))).toBe(false);
  }
});
