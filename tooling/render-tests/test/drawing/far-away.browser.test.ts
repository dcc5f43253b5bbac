import { deformMesh, Skeleton } from '@tickwork/animation';
import { ParticleEmitter } from '@tickwork/particles';
import {
  createBox,
  createFullscreenViewport,
  createPlane,
  DirectionalLight,
  Fog,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  Primitive,
  pick,
  SceneNode,
  ScreenCamera,
  ShaderMaterial,
  Shadows,
  UnlitMaterial,
} from '@tickwork/scene';
import { Sprite, SpriteLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { createLimb } from '../animation/limb.js';
import { saveSheet } from '../support/picture.js';
import { expectAlike, expectColor, GREEN, onEachBackend, RED } from '../support/stage.js';

const SIZE = 96;
const FAR = [5_400_000.2, -1_200_000.3, 2_300_000.4];

/** One of everything that is placed in its own way, within two metres of `site`. */
function buildSite(stage, site) {
  const add = (node, ...position) => site.add(node).setPosition(...position);
  const matte = new PbrMaterial({ color: '#ccc' });
  add(new Mesh(createBox({ width: 4, height: 0.1, depth: 4 }), matte, { name: 'floor' }), 0, -0.8, 0);
  add(new Mesh(createBox({ width: 0.3 }), matte, { name: 'box' }), 0.7, -0.3, 0.4);
  add(new PointLight({ color: '#f60', intensity: 1, range: 4, castShadow: true }), 0.9, 0.3, 0.7);
  for (const [index, color] of ['#0f0', '#00f'].entries()) {
    const pane = new Mesh(createPlane({ width: 0.5 }), new UnlitMaterial({ color, opacity: 0.6 }), { name: color });
    add(pane, -0.9 + index * 0.15, 0.5, 0.1 - index * 0.05);
  }

  const { attributes, bones } = createLimb({ jointCount: 3, targetCount: 0 });
  const limb = add(new Mesh(new Primitive(attributes), matte, { name: 'limb' }), 0, 0, 0);
  site.add(bones[0]);
  deformMesh(limb, { skeleton: Skeleton.fromPose(bones, limb) });
  bones[1].setEuler(0, 0, 0.5);

  add(new SpriteLayer({ space: 'world', pixelsPerUnit: 100 }), -0.8, -0.3, 0.5).add(
    new Sprite(null, { width: 30, height: 20, tint: '#f0f' }),
  );
  const sparks = add(new ParticleEmitter({ seed: 1, rate: 0, speed: 0.5, size: 0.08, lifetime: 2 }), 0.7, 0.6, 0);
  sparks.burst(12);
  sparks.advance(0.5);

  stage.view.camera = add(new PerspectiveCamera({ fov: 0.9 }), 0.11, 0.23, 3.07);
}

function pickAll({ view }) {
  const surface = { width: SIZE, height: SIZE };
  return Array.from({ length: 32 * 32 }, (_, at) => {
    const hit = pick(view, (at % 32) * 3 + 1.5, (at >> 5) * 3 + 1.5, surface);
    return hit ? `${hit.node.name} ${hit.distance.toFixed(3)}` : '';
  });
}

onEachBackend(
  'far from the origin',
  (rig) => {
    test('a scene is drawn, lit, shadowed and picked as at the origin, however it got there', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 8 });
      stage.scene.fog = new Fog({ color: '#235', density: 0.05 });
      stage.add(new DirectionalLight({ intensity: 1.5 })).lookAt(-0.5, -1, -0.3);
      const shoot = async (rootPosition, position) => {
        const root = stage.add(new SceneNode()).setPosition(...rootPosition);
        buildSite(stage, root.add(new SceneNode()).setPosition(...position));
        const seen = { picture: await stage.shoot(), picks: pickAll(stage) };
        root.removeFromParent();
        return seen;
      };
      const back = FAR.map((coordinate) => -Math.round(coordinate));
      const near = await shoot([0, 0, 0], [0, 0, 0]);
      const others = [await shoot([0, 0, 0], FAR), await shoot(FAR, [0, 0, 0]), await shoot(back, FAR)];
      await saveSheet(
        `far-away-${rig.backend}`,
        [near, ...others].map(({ picture }) => picture),
      );

      expect(new Set(near.picks.map((hit) => hit.split(' ')[0])).size).toBe(6);
      for (const { picture, picks } of others) {
        // The sun's texels lie on a grid of the world, so the edges of its shadows may differ.
        expectAlike(picture, near.picture, { share: 0.985 });
        expect(picks.filter((hit, at) => hit !== near.picks[at]).length).toBeLessThanOrEqual(2);
      }
    });

    test('a travelling camera keeps its companion still, and a HUD in the same scene stays sharp', async () => {
      const { stage } = rig;
      const ship = stage.add(new SceneNode());
      ship.add(new Mesh(createBox({ width: 0.2 }), new UnlitMaterial({ color: '#f00' }))).setPosition(0.03, 0, -1);
      Object.assign(stage.view, { camera: ship.add(new PerspectiveCamera()), layers: 1 });
      stage.views.push(createFullscreenViewport(new ScreenCamera(), { layers: 2 }));
      stage
        .add(new SpriteLayer({ layers: 2 }))
        .add(new Sprite(null, { x: 10.3, y: 10.3, width: 9, height: 9, tint: '#0f0' }));
      stage.views[1].camera.setSurfaceSize(SIZE, SIZE, 1);
      const first = await stage.shoot();
      expectColor(first.at(), RED);
      expectColor(first.at(0.1, 0.1), GREEN);
      for (const x of [3000.1, 9000.2, 9100.3, 6e6 + 0.4, 4e9 + 0.5, 0.6]) {
        ship.x = x;
        expectAlike(await stage.shoot(), first, { share: 1, tolerance: 0 });
      }
    });

    test('shaders still get positions in the world', async () => {
      const { stage } = rig;
      const material = new ShaderMaterial({
        vertex: `fn vertex(model: Model, material: Material) -> Vertex {
          var moved = model.vertex;
          moved.color = vec4f(f32(abs(model.rowX.w - 6e6) < 1.0), 1.0, 0.0, 1.0);
          return moved;
        }`,
        lit: false,
        surface: `fn surface(fragment: Fragment, material: Material) -> Surface {
          var surface = createSurface(fragment);
          surface.color = fragment.color.rgb * vec3f(1.0, f32(abs(fragment.position.x - 6e6) < 2.0), 0.0);
          return surface;
        }`,
      });
      stage.addPane(material).x = stage.camera.x = 6e6;
      expectColor((await stage.shoot()).at(), [255, 255, 0]);
    });
  },
  { size: SIZE },
);
