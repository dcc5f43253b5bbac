// The whole game but its menus and HUD. It runs in a page or, with no options, in Node. Each level is a scene file.
import { Application, type ApplicationOptions } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { AudioMixer } from '@tickwork/audio';
import { TouchControls } from '@tickwork/input';
import { type Level, Levels } from '@tickwork/levels';
import { particlesPlugin } from '@tickwork/particles';
import { type Character, PhysicsWorld } from '@tickwork/physics';
import { Replay } from '@tickwork/replay';
import { Bloom, createFullscreenViewport, PerspectiveCamera, type SceneNode, Shadows } from '@tickwork/scene';
import { SCENE_FILE } from '@tickwork/scene-files';
import { createControls } from './controls.js';
import { COURSE_TYPES, Course, type CourseName } from './courses.js';
import { steerHero } from './rules/hero.js';
import { watchItems } from './rules/items.js';
import { Slab } from './rules/movers.js';
import { Run } from './run.js';
import { addEffects } from './show/effects.js';
import { followHero } from './show/follow-camera.js';
import { animateParts } from './show/moving-parts.js';
import { animateRobot, moveLandingSpot } from './show/robot.js';
import { addSounds } from './show/sounds.js';

export class Game {
  readonly controls = createControls();
  readonly touch = new TouchControls(this.controls, { stick: 'move', buttons: { jump: 'Jump' } });
  readonly audio = new AudioMixer();
  readonly replay = new Replay();
  readonly assets: AssetManager;
  readonly levels = new Levels<CourseName>({
    meadow: (level) => this.#build(level, 'meadow'),
    dusk: (level) => this.#build(level, 'dusk'),
  });
  readonly app: Application<PhysicsWorld>;
  /** The attempt at the current level. */
  run: Run | null = null;

  readonly #camera = new PerspectiveCamera({ near: 0.5, far: 220 });

  /** @param baseUrl The folder that has `courses/` and the models in `generated/`. */
  constructor(
    baseUrl: string | URL,
    options: Pick<ApplicationOptions, 'canvas' | 'renderer' | 'stats' | 'reducedMotionSource'> = {},
  ) {
    this.assets = new AssetManager({ baseUrl });
    this.app = new Application({
      ...options,
      assets: this.assets,
      physics: ({ poses }) => new PhysicsWorld({ poses }),
      plugins: [this.replay, this.controls, this.touch, this.audio, this.levels, particlesPlugin()],
    });
    const { scene, views } = this.app;
    scene.scope.track(this.assets);
    scene.shadows = new Shadows({ distance: 48, cascades: 2, softness: 1.5 });
    views.push(createFullscreenViewport(scene.add(this.#camera), { effects: [new Bloom({ strength: 0.35 })] }));
  }

  async #build(level: Level, name: CourseName): Promise<void> {
    const { assets, audio, replay, controls } = this;
    const { physics, poses } = this.app;
    const { scope } = level;
    const file = await assets.fetch(SCENE_FILE, `courses/${name}.scene.json`, { scope, types: COURSE_TYPES });
    file.instantiate({ into: level, physics });
    const course = level.find((node) => node instanceof Course) as Course;
    const run = new Run(level, course, physics.getBody(level.find('hero') as SceneNode) as Character);

    steerHero(run, controls);
    watchItems(run, physics);

    animateRobot(run);
    moveLandingSpot(run, physics);
    addEffects(run);
    animateParts(run);
    followHero(run, this.#camera, poses);
    await addSounds(run, assets, audio);

    level.onEnter.add(() => {
      this.run = run;
      scope.track(replay.addObject('run', run.state));
      scope.track(
        replay.addObject(
          'slabs',
          level.findAll((node) => node instanceof Slab),
        ),
      );
    });
  }
}
