import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import makeRobot from '../models/robot/index.js';

test('the robot is valid glTF, skinned and animated', async () => {
  const { issues, info } = await validateBytes(await makeRobot());
  expect(issues.messages.filter(({ severity }) => severity <= 1)).toEqual([]);
  expect(info).toMatchObject({ hasSkins: true, animationCount: 4, extensionsUsed: ['KHR_materials_variants'] });
});
