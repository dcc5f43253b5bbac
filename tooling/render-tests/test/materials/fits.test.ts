import { LIGHTING_SHADER, PhysicalMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { integrateCharlie, integrateGgx } from './reference.js';

/** Runs a shader's own scalar functions: but for its signature, such WGSL is JavaScript too. */
function compile(sources, ...names) {
  const code = sources.map((source) => source.code).join('\n');
  const functions = names.map((name) => {
    const [, parameters, body] = new RegExp(`fn ${name}\\((.*?)\\).*?\\{(.*?)\\}`, 's').exec(code);
    return `function ${name}(${parameters.replaceAll(/: ?f32/g, '')}) {${body}}`;
  });
  const builtIns = 'const { exp, min } = Math, saturate = (x) => Math.max(0, min(x, 1)), vec2f = (x, y) => [x, y];';
  return new Function(`${builtIns} ${functions.join('\n')} return ${names[0]};`)();
}

const ROUGHNESSES = [0.07, 0.15, 0.3, 0.45, 0.6, 0.8, 1];
const grid = (cosines) => cosines.flatMap((cosine) => ROUGHNESSES.map((roughness) => [cosine, roughness]));

test('the fit to the specular integral is within 1.5% of a numerical one, and its Fresnel part within 0.015', () => {
  const integrateLobe = compile(LIGHTING_SHADER, 'integrateLobe', 'schlickWeight');
  for (const [cosine, roughness] of grid([0.05, 0.1, 0.25, 0.5, 0.75, 1])) {
    const [albedo, grazing] = integrateLobe(cosine, roughness);
    const exact = integrateGgx(cosine, roughness);
    expect(Math.abs(albedo / exact.albedo - 1), `${cosine} ${roughness}`).toBeLessThan(0.015);
    expect(Math.abs(grazing - exact.grazing), `${cosine} ${roughness}`).toBeLessThan(0.015);
  }
});

test('the fit to the sheen integral is within 0.04 of a numerical one, away from the outline', () => {
  const material = new PhysicalMaterial({ sheenColor: '#fff' });
  const integrateSheen = compile(material.definition.shader, 'integrateSheen');
  material.dispose();
  for (const [cosine, roughness] of grid([0.25, 0.5, 0.75, 1])) {
    const error = integrateSheen(cosine, roughness) - integrateCharlie(cosine, roughness);
    expect(Math.abs(error), `${cosine} ${roughness}`).toBeLessThan(0.04);
  }
});
