// Draws one file in Tickwork and in three.js, with the same camera, light, environment and tone mapping. Both draw linear
// light into half floats and tone-map it afterwards, since three.js would otherwise blend in sRGB.
import { AssetManager } from '@tickwork/assets';
import { DirectionalLight, Environment, PerspectiveCamera, PostEffect, Texture } from '@tickwork/scene';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import neutralCurve from '../../../../packages/render/src/shaders/tone-curves/neutral.wgsl';
import { Picture } from './picture.js';
import { Stage } from './stage.js';

const FOV = 0.8;
const SUN = { intensity: 1.5, direction: [0.5, -0.6, -1] };
const BACKGROUND = [0.05, 0.07, 0.11];
const PANORAMA = { width: 256, height: 128 };

/** A sky, a ground and three soft coloured lamps, so that a turned or mirrored reflection shows. */
function paintPanorama() {
  const lamps = [
    { towards: [0.5, 0.5, Math.SQRT1_2], color: [2, 1.6, 1] },
    { towards: [-0.8, 0, 0.6], color: [0.2, 0.6, 1.4] },
    { towards: [0, 0.6, -0.8], color: [1, 1, 1] },
  ];
  const { width, height } = PANORAMA;
  return Uint16Array.from({ length: width * height * 4 }, (_, at) => {
    const [channel, x, y] = [at % 4, (at >> 2) % width, Math.floor((at >> 2) / width)];
    const [longitude, latitude] = [((x + 0.5) / width - 0.5) * 2 * Math.PI, (0.5 - (y + 0.5) / height) * Math.PI];
    const direction = [
      Math.cos(latitude) * Math.cos(longitude),
      Math.sin(latitude),
      Math.cos(latitude) * Math.sin(longitude),
    ];
    let light = 0.3 + 0.15 * direction[1];
    for (const { towards, color } of lamps) {
      const cosine = towards.reduce((sum, value, axis) => sum + value * direction[axis], 0);
      light += (color[channel] ?? 0) * Math.exp(6 * (cosine - 1));
    }
    return THREE.DataUtils.toHalfFloat(channel === 3 ? 1 : light);
  });
}

class ThreeSide {
  constructor(size, panorama) {
    this.size = size;
    this.renderer = new THREE.WebGLRenderer();
    this.renderer.setSize(size, size);
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.target = new THREE.WebGLRenderTarget(size, size, { type: THREE.HalfFloatType });
    this.output = Object.assign(new OutputPass(), { renderToScreen: true });
    this.camera = new THREE.PerspectiveCamera((FOV * 180) / Math.PI);
    const environment = new THREE.DataTexture(
      panorama,
      PANORAMA.width,
      PANORAMA.height,
      THREE.RGBAFormat,
      THREE.HalfFloatType,
    );
    const sampling = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, flipY: true, needsUpdate: true };
    Object.assign(environment, sampling, { mapping: THREE.EquirectangularReflectionMapping });
    this.scene = Object.assign(new THREE.Scene(), { environment, background: new THREE.Color(...BACKGROUND) });
    const sun = new THREE.DirectionalLight(0xffffff, SUN.intensity);
    sun.position.set(...SUN.direction).negate();
    this.scene.add(sun);
  }

  shoot() {
    const { renderer, size } = this;
    renderer.setRenderTarget(this.target);
    renderer.render(this.scene, this.camera);
    this.output.render(renderer, null, this.target);
    const copy = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true });
    copy.drawImage(renderer.domElement, 0, 0);
    return new Picture(copy.getImageData(0, 0, size, size).data, size, size);
  }
}

export class Twins {
  static async open(backend, size) {
    const twins = new Twins();
    const panorama = paintPanorama();
    const stage = await Stage.open(backend, { size });
    // A view would spare the clear colour and unlit materials, and three.js's pass does not.
    const mapTones = `${neutralCurve}
      fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return vec4f(toneCurve(readColor(pixel.uv).rgb), 1.0); }`;
    stage.scene.environment = new Environment(new Texture({ ...PANORAMA, data: panorama }));
    stage.add(new DirectionalLight({ intensity: SUN.intensity })).lookAt(...SUN.direction);
    Object.assign(stage.view, {
      camera: stage.add(new PerspectiveCamera({ fov: FOV })),
      toneMapping: 'none',
      clearColor: BACKGROUND,
      effects: [stage.scene.keep(new PostEffect({ effect: mapTones, stage: 'light' }))],
    });
    Object.assign(twins, { stage, three: new ThreeSide(size, panorama), assets: new AssetManager() });
    twins.background = (await stage.shoot()).at();
    return twins;
  }

  /** Replaces the model. Without `eye`, the camera looks at it from a little above and to the right. */
  async load(url, eye) {
    const { stage, three } = this;
    const [model, gltf] = await Promise.all([this.assets.fetchModel(url), new GLTFLoader().loadAsync(url)]);
    // The last model goes only now, so that the two can share images and pipelines.
    this.ours?.removeFromParent();
    this.theirs?.scene.removeFromParent();
    this.theirs?.scene.traverse((node) => {
      node.geometry?.dispose();
      for (const value of Object.values(node.material ?? {})) if (value?.isTexture) value.dispose();
    });
    this.ours = stage.add(model.instantiate());
    this.ours.keep(model);
    this.theirs = gltf;
    this.model = model;
    this.mixer = new THREE.AnimationMixer(gltf.scene);
    three.scene.add(gltf.scene);
    // three.js culls a skinned mesh by where it first was.
    gltf.scene.traverse((node) => Object.assign(node, { frustumCulled: false }));

    const sphere = new THREE.Box3().setFromObject(gltf.scene).getBoundingSphere(new THREE.Sphere());
    const target = eye ? new THREE.Vector3() : sphere.center;
    const position = eye
      ? new THREE.Vector3(...eye)
      : new THREE.Vector3(0.3, 0.3, 2).multiplyScalar(sphere.radius).add(target);
    const distance = position.distanceTo(target);
    const range = { near: distance / 20, far: distance * 10 };
    Object.assign(stage.view.camera, range)
      .setPosition(...position)
      .lookAt(...target);

    Object.assign(three.camera, range).position.copy(position);
    three.camera.lookAt(target);
    three.camera.updateProjectionMatrix();
  }

  /** Shows a fraction of the way through a clip. */
  pose(clipIndex, fraction) {
    const clip = this.theirs.animations[clipIndex];
    const time = clip.duration * fraction;
    this.ours.animation.play(clipIndex, { time, restart: true });
    this.mixer.stopAllAction().clipAction(clip).play();
    this.mixer.setTime(time);
  }

  /** Our picture and theirs. */
  async shoot() {
    return [await this.stage.shoot(), this.three.shoot()];
  }

  close() {
    this.stage.close();
    this.three.renderer.dispose();
    this.three.renderer.forceContextLoss();
  }
}
