import { ColoredMaterial, DirectionalLight, LIGHTING_SHADER } from '@tickwork/scene';
import { test } from 'vitest';
import { onEachBackend } from '../support/stage.js';
import { expectCentre } from './support.js';

const code = `
  fn shade(fragment: Fragment, material: Material) -> vec4f {
    var lights = findLights(fragment);
    var total = ambientDiffuse(lights.ambient, fragment.normal);
    while (nextLight(&lights)) {
      let light = readLight(lights, fragment);
      total += light.color / PI * ceil(saturate(dot(fragment.normal, light.toLight)) * material.steps) / material.steps;
    }
    return material.color * fragment.color * sampleColorMap(fragment) * vec4f(total, 1.0);
  }`;

const TOON = {
  name: 'ToonMaterial',
  parameters: { color: [1, 1, 1, 1], steps: 3 },
  maps: { colorMap: 'srgb' },
  shader: [...LIGHTING_SHADER, { name: 'toon.wgsl', code }],
};

class ToonMaterial extends ColoredMaterial {
  constructor() {
    super(TOON);
  }
}

onEachBackend('MaterialDefinition', (rig) => {
  test("a plugin's kind of material can walk the lights itself", async () => {
    rig.stage.add(new DirectionalLight({ intensity: Math.PI })).setEuler(Math.acos(0.4), 0, 0);
    const { material } = rig.stage.addPane(new ToonMaterial());
    await expectCentre(rig.stage, 2 / 3);
    material.setParameter('steps', 2);
    await expectCentre(rig.stage, 1 / 2);
  });
});
