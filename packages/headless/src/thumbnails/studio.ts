import {
  createStudioEnvironment,
  DirectionalLight,
  type PerspectiveCamera,
  type Scene,
  SceneNode,
  Shadows,
} from '@tickwork/scene';

/** All of a thumbnail's lighting: a studio environment, and a key light where its main soft box is, for shadows. */
export class Studio {
  readonly #rig = new SceneNode({ name: 'studio lights' });
  readonly #environment = createStudioEnvironment({ intensity: 0.68 });
  readonly #shadows = new Shadows({ cascades: 1, softness: 2 });

  constructor(scene: Scene) {
    scene.environment = this.#environment;
    scene.shadows = this.#shadows;
    scene.add(this.#rig);
    this.#rig.add(new DirectionalLight({ color: '#fff6ea', intensity: 1.25 })).lookAt(0.7, -0.8, -0.9);
  }

  /** Turns the lights with a camera that has been placed, so that the side that is seen is the side that is lit. */
  follow(camera: PerspectiveCamera, azimuth: number, elevation: number): void {
    this.#environment.rotation = azimuth;
    this.#rig.setEuler(Math.max(0, -elevation), azimuth, 0, 'YXZ');
    // Shadows fade over the last tenth of their distance.
    this.#shadows.distance = (camera.far - camera.near) / 0.9;
  }
}
