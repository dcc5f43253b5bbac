import {
  AmbientLight,
  DirectionalLight,
  type PerspectiveCamera,
  type Scene,
  SceneNode,
  Shadows,
} from '@tickwork/scene';

/** All of a thumbnail's lighting: soft light from around, a key light that casts shadows, and a rim light. */
export class Studio {
  readonly #rig = new SceneNode({ name: 'studio lights' });
  readonly #shadows = new Shadows({ cascades: 1, softness: 2 });

  constructor(scene: Scene) {
    scene.add(new AmbientLight({ color: '#f4f7ff', groundColor: '#8d8478', intensity: 0.7 }));
    scene.shadows = this.#shadows;
    scene.add(this.#rig);
    this.#rig.add(new DirectionalLight({ color: '#fff6ea', intensity: 2.4 })).lookAt(0.7, -0.8, -0.9);
    this.#rig
      .add(new DirectionalLight({ color: '#dfe9ff', intensity: 1.4, castShadow: false }))
      .lookAt(-0.9, -0.4, 0.7);
  }

  /** Turns the lights with a camera that has been placed, so that the side that is seen is the side that is lit. */
  follow(camera: PerspectiveCamera, azimuth: number, elevation: number): void {
    this.#rig.setEuler(Math.max(0, -elevation), azimuth, 0, 'YXZ');
    // Shadows fade over the last tenth of their distance.
    this.#shadows.distance = (camera.far - camera.near) / 0.9;
  }
}
