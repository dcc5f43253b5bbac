import { Disposable } from '@tickwork/lifetime';
import {
  createPlane,
  createSphere,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  ShaderMaterial,
  Shadows,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { BLACK, expectAlike, expectColor, GREEN, onEachBackend, RED, WHITE } from '../support/stage.js';
import { expectCentre, texel, toLight } from './support.js';

const surfaceWith = (statements) => `fn surface(fragment: Fragment, material: Material) -> Surface {
  var surface = createSurface(fragment);
  ${statements}
  return surface;
}`;

onEachBackend('ShaderMaterial', (rig) => {
  test("a loop's variable starts at zero on every turn", async () => {
    const surface = `fn surface(fragment: Fragment, material: Material) -> Surface {
      var surface = createSurface(fragment);
      for (var turn = 0; turn < 3 + i32(fragment.custom.x); turn++) {
        // Without a first value.
        var sum: vec3<f32>;
        sum += 0.5;
        surface.color = sum;
      }
      return surface;
    }`;
    rig.stage.addPane(new ShaderMaterial({ surface, lit: false }));
    expectColor((await rig.stage.shoot()).at(), [188, 188, 188]);
  });

  test('a lit one looks like the PbrMaterial that it describes', async () => {
    rig.stage.add(new DirectionalLight({ intensity: 2 })).lookAt(-1, -1, -1);
    const parameters = { color: '#c84', emissive: '#013', metallic: 0.5, roughness: 0.3 };
    const ball = rig.stage.add(new Mesh(createSphere({ radius: 1 }), new PbrMaterial(parameters)));
    const plain = await rig.stage.shoot();
    const statements = Object.keys(parameters).map((name) => `surface.${name} = material.${name};`);
    ball.material = new ShaderMaterial({ surface: surfaceWith(statements.join('')), parameters });
    expectAlike(plain, await rig.stage.shoot(), { share: 1, tolerance: 1 });
  });

  test('an unlit one shows its parameters, textures and alpha exactly', async () => {
    const material = new ShaderMaterial({
      surface: surfaceWith(
        'surface.color = material.glow * sampleNoise(fragment).rgb; surface.alpha = material.fade.y;',
      ),
      parameters: { glow: '#fff', fade: [0, 0.5] },
      textures: { noise: texel(255, 128, 0) },
      lit: false,
      alphaMode: 'blend',
    });
    rig.stage.view.toneMapping = 'aces';
    rig.stage.addPane(material);
    await expectCentre(rig.stage, [0.5, 0.5 * toLight(128), 0]);
    material.parameters.glow = 0x0000ff;
    material.textures.noise = null;
    await expectCentre(rig.stage, [0, 0, 0.5]);
  });

  test('materials with the same code, tints and custom values are one draw', async () => {
    const square = createPlane({ width: 1 });
    const surface = surfaceWith('surface.color = material.glow * fragment.custom.x;');
    const [left, right] = ['#f00', '#ff0'].map((glow) =>
      rig.stage.add(new Mesh(square, new ShaderMaterial({ surface, parameters: { glow }, lit: false }))),
    );
    left.setCustomValues(1).x = -0.5;
    right.setCustomValues(2).x = 0.5;
    right.tint = [0, 0.5, 0];
    const picture = await rig.stage.shoot();
    expect([picture.at(0.25), picture.at(0.75), rig.stage.frame().drawCalls]).toEqual([RED, GREEN, 1]);
  });

  test('its vertex function gets the vertex that a deformer has moved', async () => {
    const vertex = `fn vertex(model: Model, material: Material) -> Vertex {
      var moved = model.vertex;
      moved.position.x *= 2.0;
      return moved;
    }`;
    const code =
      'fn deform(model: Model) -> Model { var moved = model; moved.vertex.position.x += 0.3; return moved; }';
    const material = new ShaderMaterial({ surface: surfaceWith(''), vertex, lit: false });
    const shader = [{ name: 'deform.wgsl', code }];
    rig.stage.addPane(material, 0.2).deformer = Object.assign(new (class extends Disposable {})(), {
      shader,
      update: () => 0,
    });
    const picture = await rig.stage.shoot();
    expect([picture.at(0.65), picture.at(0.8)]).toEqual([BLACK, WHITE]);
  });

  test('a displaced, masked caster throws the shadow of what is drawn', async () => {
    const { stage } = rig;
    stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 256 });
    stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0, -1, -1);
    stage.addPane(new PbrMaterial({ roughness: 1 }), 4);
    const caster = new ShaderMaterial({
      surface: surfaceWith(
        'surface.color = vec3f(); surface.emissive.r = 1.0; surface.specular = vec3f(); surface.alpha = fragment.uv.x;',
      ),
      vertex: `fn vertex(model: Model, material: Material) -> Vertex {
        var moved = model.vertex;
        moved.position += material.offset * sampleHeightLevel(moved.uv, 0.0).r;
        return moved;
      }`,
      parameters: { offset: [0, 0.5, 1] },
      textures: { height: texel(255, 0, 0) },
      alphaMode: 'mask',
      boundsMargin: 1.2,
    });
    stage.addPane(caster, 0.9).z = 0.01;
    const picture = await stage.shoot();
    expect([picture.at(0.62, 0.25)[0], picture.at(0.62, 0.75)]).toEqual([255, BLACK]);
    expect(Math.min(picture.at(0.38, 0.25)[1], picture.at(0.38, 0.75)[1])).toBeGreaterThan(100);
  });

  test("a user's names may be the engine's, WGSL's, or those of members", async () => {
    const helpers = `
      const PI = 0.25;
      struct View { color: f32, PI: f32 }
      var<private> view: View;
      fn color() -> f32 { return view.color + view.PI; }
      fn shade(level: f32) -> f32 { let shade_ = 2.0; return level * shade_; }
      fn saturate(level: f32) -> f32 { let shade_ = level; return shade(shade_); }
      fn filter() -> f32 { view = View(PI, 0.125); return saturate(color()); }`;
    const surface = helpers + surfaceWith('surface.color = vec3f(filter());');
    rig.stage.addPane(new ShaderMaterial({ surface, lit: false }));
    await expectCentre(rig.stage, 0.75);
  });

  test.each([
    [
      'its file and line',
      { surface: { name: 'water.wgsl', code: surfaceWith('surface.color = 1i;') } },
      'water.wgsl:3:',
    ],
    ['a reserved parameter', { surface: surfaceWith(''), parameters: { target: 1 } }, "'target' is reserved in WGSL"],
  ])('an error names %s, and the rest is drawn', async (_, options, message) => {
    rig.stage.addPane(new PbrMaterial({ emissive: '#f00' })).z = -1;
    rig.stage.addPane(new ShaderMaterial(options));
    expect((await rig.stage.shoot()).at()).toEqual(RED);
    expect(rig.logs.splice(0)).toEqual([expect.stringContaining(message)]);
  });
});
