import {
  createPlane,
  createSphere,
  DirectionalLight,
  MaterialHook,
  Mesh,
  PbrMaterial,
  PhysicalMaterial,
  Shadows,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { BLACK, BLUE, expectAlike, GREEN, onEachBackend, RED, WHITE } from '../support/stage.js';
import { expectCentre, texel } from './support.js';

const surfaceWith = (statements) => `fn surface(base: Surface, fragment: Fragment, material: Material) -> Surface {
  var surface = base;
  ${statements}
  return surface;
}`;
const colorOf = (result) =>
  `fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f { return ${result}; }`;
const vertexWith = (statements) => `fn vertex(model: Model, material: Material) -> Vertex {
  var moved = model.vertex;
  ${statements}
  return moved;
}`;

onEachBackend('MaterialHook', (rig) => {
  test.each([
    ['PbrMaterial', PbrMaterial, {}],
    ['PhysicalMaterial', PhysicalMaterial, { clearcoat: 1, sheenColor: '#204' }],
  ])('a %s keeps its properties, and is lit as the hook leaves its surface', async (_, Type, layers) => {
    const { stage } = rig;
    stage.add(new DirectionalLight({ intensity: 2 })).lookAt(-1, -1, -1);
    const shared = { colorMap: texel(255, 200, 90), emissive: '#013', ...layers };
    const wanted = new Type({ ...shared, color: [0.5, 0.25, 1], roughness: 0.3, metallic: 0.5 });
    const ball = stage.add(new Mesh(createSphere({ radius: 1 }), wanted));
    const plain = await stage.shoot();
    const material = new Type({ ...shared, roughness: 0.6 });
    ball.material = material;
    stage.frame();
    const surface = surfaceWith(`surface.color *= material.stain;
      surface.roughness *= 0.5;
      surface.metallic = sampleRust(fragment).r * 0.5;`);
    material.hooks = [new MaterialHook({ surface, parameters: { stain: '#fff' }, maps: { rust: 'linear' } })];
    material.setColor('stain', [0.5, 0.25, 1]).setMap('rust', texel(255, 0, 0));
    expectAlike(plain, await stage.shoot(), { share: 1, tolerance: 1 });
  });

  test("a hook sets a PhysicalMaterial's reflectance, and stays when a layer comes", async () => {
    rig.stage.add(new DirectionalLight({ intensity: 3 }));
    const hook = new MaterialHook({ surface: surfaceWith('surface.specular *= vec3f(1.0, 0.0, 0.0);') });
    const material = new PhysicalMaterial({ color: '#000', hooks: [hook] });
    rig.stage.addPane(material);
    const [red, ...others] = (await rig.stage.shoot()).at();
    expect([red > 50, others]).toEqual([true, [0, 0]]);
    material.anisotropy = 0.1;
    expect((await rig.stage.shoot()).at().slice(1)).toEqual([0, 0]);
  });

  test('hooks run in order, and their helpers may have the same names', async () => {
    const [add, halve] = [
      new MaterialHook({
        vertex: vertexWith('moved.position.x += 0.3;'),
        color: `const step = 0.25; ${colorOf('shaded + step')}`,
      }),
      new MaterialHook({
        vertex: vertexWith('moved.position.x *= 2.0;'),
        color: `const step = 0.5; ${colorOf('shaded * step')}`,
      }),
    ];
    const material = new UnlitMaterial({ color: [0.5, 0.5, 0.5], hooks: [add, halve] });
    rig.stage.addPane(material, 0.2).x = -0.6;
    await expectCentre(rig.stage, 0.375);
    material.hooks = [halve, add];
    await expectCentre(rig.stage, 0);
  });

  test('materials with one hook are one draw, also when it comes and goes', async () => {
    const { stage } = rig;
    const square = createPlane({ width: 1 });
    const glow = new MaterialHook({ color: colorOf('vec4f(material.glow, 1.0)'), parameters: { glow: '#f00' } });
    const materials = [-0.5, 0.5].map(
      (x) => stage.add(new Mesh(square, new UnlitMaterial())).setPosition(x, 0, 0).material,
    );
    const look = async () => {
      const picture = await stage.shoot();
      return [picture.at(0.25), picture.at(0.75), stage.frame().drawCalls];
    };
    expect(await look()).toEqual([WHITE, WHITE, 1]);
    for (const material of materials) material.hooks = [glow];
    materials[1].setColor('glow', '#0f0');
    expect(await look()).toEqual([RED, GREEN, 1]);
    Object.assign(materials[0], { hooks: [], color: '#00f' });
    expect(await look()).toEqual([BLUE, GREEN, 2]);
  });

  test.each([
    ['alpha', { alphaMode: 'mask' }, 'surface.alpha = fragment.uv.x;'],
    ['discard', {}, 'if (fragment.uv.x < 0.5) { discard; }'],
  ])('a caster that a hook moves, and cuts by %s, throws the shadow of what is drawn', async (_, options, cut) => {
    const { stage } = rig;
    stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 256 });
    stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0, -1, -1);
    stage.addPane(new PbrMaterial({ roughness: 1 }), 4);
    const hook = new MaterialHook({
      vertex: vertexWith('moved.position += material.offset * sampleHeightLevel(moved.uv, 0.0).r;'),
      surface: surfaceWith(cut),
      parameters: { offset: [0, 0.5, 1] },
      maps: { height: 'linear' },
    });
    const caster = new PbrMaterial({ emissive: '#f00', boundsMargin: 1.2, hooks: [hook], ...options });
    stage.addPane(caster.setMap('height', texel(255, 0, 0)), 0.9).z = 0.01;
    const picture = await stage.shoot();
    expect([picture.at(0.62, 0.25)[0], picture.at(0.62, 0.75)]).toEqual([255, BLACK]);
    expect(Math.min(picture.at(0.38, 0.25)[1], picture.at(0.38, 0.75)[1])).toBeGreaterThan(100);
    expect(picture.at(0.38, 0.25)[0]).toBe(picture.at(0.38, 0.25)[1]);
  });

  test('an error names its file and line, and the rest is drawn', async () => {
    rig.stage.addPane(new UnlitMaterial({ color: '#f00' })).z = -1;
    const surface = { name: 'snow.wgsl', code: surfaceWith('surface.color = 1i;') };
    rig.stage.addPane(new PbrMaterial({ hooks: [new MaterialHook({ surface })] }));
    expect((await rig.stage.shoot()).at()).toEqual(RED);
    expect(rig.logs.splice(0)).toEqual([expect.stringContaining('surface in snow.wgsl:3:')]);
  });
});
