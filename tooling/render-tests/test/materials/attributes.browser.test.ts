import {
  createPlane,
  DataBuffer,
  DirectionalLight,
  MaterialHook,
  Mesh,
  PbrMaterial,
  ShaderMaterial,
  Shadows,
  TemporalAntialiasing,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { createCells, createKernel } from '../compute/kit.js';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, expectColor, onEachBackend } from '../support/stage.js';
import { expectCentre } from './support.js';

const fourTimes = (...values) => [...values, ...values, ...values, ...values];
const colorOf = (light) =>
  `fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f { return vec4f(${light}, 1.0); }`;
const vertexWith = (statements) => `fn vertex(model: Model, material: Material) -> Vertex {
  var moved = model.vertex;
  ${statements}
  return moved;
}`;

onEachBackend("attributes of the user's", (rig) => {
  test('one reaches the fragment, follows updates, and is zero where it is missing', async () => {
    const material = new ShaderMaterial({
      attributes: { heat: 'f32', flow: 'vec2f' },
      varyings: { heat: 'f32', speed: 'vec2f' },
      vertex: vertexWith('varyings.speed = attributes.flow * 0.5;'),
      surface: `fn surface(fragment: Fragment, material: Material) -> Surface {
        var surface = createSurface(fragment);
        surface.color = vec3f(varyings.heat, varyings.speed);
        return surface;
      }`,
      lit: false,
    });
    const { primitive } = rig.stage.addPane(material);
    const { data } = primitive.getAttribute('position').buffer;
    const heat = [0, 1, 2, 3].map((vertex) => data[vertex * 3] / 2 + 0.5);
    primitive.set({ attributes: { heat, flow: fourTimes(1, 0.5) } });
    expectColor((await rig.stage.shoot()).at(0.75), [24.5 / 32, 0.5, 0.25].map(toSrgbByte));
    primitive.update('heat', fourTimes(1)).set({ attributes: { flow: null } });
    await expectCentre(rig.stage, [1, 0, 0]);
  });

  test("seven of them, in any format, fit beside all of the engine's", async () => {
    const shared = new DataBuffer(Float32Array.from(fourTimes(0.125, 0.25, 0.5)));
    const attributes = {
      a: fourTimes(0.25),
      b: Uint8Array.from(fourTimes(0, 51, 0, 0)),
      c: Int16Array.from(fourTimes(0, -32767)),
      d: { buffer: shared, components: 1, stride: 3 },
      e: { buffer: shared, components: 2, offset: 1, stride: 3 },
      f: fourTimes(0, 0, 0.5),
      g: fourTimes(0, 0, 0, 0.5),
    };
    const hook = new MaterialHook({
      attributes: { a: 'f32', b: 'vec4f', c: 'vec2f', d: 'f32', e: 'vec2f', f: 'vec3f', g: 'vec4f' },
      varyings: { a: 'f32', b: 'vec4f', c: 'vec2f', rest: 'vec2f' },
      vertex: vertexWith('varyings.rest = vec2f(attributes.d + attributes.e.y, attributes.f.z * attributes.g.w);'),
      color: colorOf('varyings.a + varyings.b.y, varyings.rest * -varyings.c.y'),
    });
    const [pair, four] = [fourTimes(0, 0), fourTimes(1, 0, 0, 1)];
    const primitive = createPlane({ width: 2 }).set({
      uv1: pair,
      tangent: four,
      color: four,
      joints: four,
      weights: four,
      attributes,
    });
    rig.stage.add(new Mesh(primitive, new UnlitMaterial({ hooks: [hook] })));
    await expectCentre(rig.stage, [0.45, 0.625, 0.25]);
    primitive.update('g', fourTimes(0, 0, 0, 1));
    await expectCentre(rig.stage, [0.45, 0.625, 0.5]);
  });

  test('one that a kernel writes is followed, also among those that are copied into one buffer', async () => {
    const cells = createCells(rig.stage, fourTimes(0));
    createKernel(rig.stage, cells, '0.5').dispatch();
    const others = Object.fromEntries([...'abcde'].map((name) => [name, fourTimes(1)]));
    const hook = new MaterialHook({
      attributes: { z: 'f32' },
      varyings: { z: 'f32' },
      color: colorOf('vec3f(varyings.z)'),
    });
    const { primitive } = rig.stage.addPane(new UnlitMaterial({ hooks: [hook] }));
    primitive.set({ attributes: { ...others, z: { buffer: cells, components: 1, stride: 4 } } });
    await expect.poll(async () => (await rig.stage.shoot()).at()[0], { timeout: 20_000 }).toBeGreaterThan(0);
    await expectCentre(rig.stage, 0.5);
  });

  test('a varying starts at zero, also where the vertex function runs twice for velocity', async () => {
    const hook = new MaterialHook({
      varyings: { sum: 'f32' },
      vertex: vertexWith('varyings.sum += 0.25;'),
      color: colorOf('vec3f(varyings.sum)'),
    });
    const pane = rig.stage.addPane(new UnlitMaterial({ hooks: [hook] }), 4);
    rig.stage.view.effects = [new TemporalAntialiasing()];
    for (let frame = 0; frame < 3; frame++) {
      rig.stage.frame();
      pane.x += 0.01;
    }
    await expectCentre(rig.stage, 0.25);
  });

  test('they move and cut a shadow too', async () => {
    const { stage } = rig;
    stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 256 });
    stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0, -1, -1);
    stage.addPane(new PbrMaterial({ roughness: 1 }), 4);
    const hook = new MaterialHook({
      attributes: { lift: 'vec3f' },
      varyings: { side: 'f32' },
      vertex: vertexWith('varyings.side = moved.position.x; moved.position += attributes.lift;'),
      color: `fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f {
        return vec4f(1.0, 0.0, 0.0, 0.5 + varyings.side);
      }`,
    });
    const caster = stage.addPane(new UnlitMaterial({ alphaMode: 'mask', boundsMargin: 1.2, hooks: [hook] }), 0.9);
    caster.primitive.set({ attributes: { lift: fourTimes(0, 0.5, 1.01) } });
    const picture = await stage.shoot();
    expect([picture.at(0.62, 0.25), picture.at(0.62, 0.75)]).toEqual([[255, 0, 0], BLACK]);
    expect(Math.min(picture.at(0.38, 0.25)[1], picture.at(0.38, 0.75)[1])).toBeGreaterThan(100);
  });
});
