// The whole game but its menus and HUD. It runs in a page or, with no options, in Node.
import { Application, type ApplicationOptions } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { AudioMixer } from '@tickwork/audio';
import { TouchControls } from '@tickwork/input';
import { type Level, Levels } from '@tickwork/levels';
import { particlesPlugin } from '@tickwork/particles';
import { PhysicsWorld } from '@tickwork/physics';
import { Replay } from '@tickwork/replay';
import { Bloom, createFullscreenViewport, PerspectiveCamera, SceneNode, Shadows } from '@tickwork/scene';
import { SCENE_FILE } from '@tickwork/scene-files';
import { createControls } from './controls.js';
import { COURSE_TYPES, Course, type CourseName } from './courses.js';
import { artUrl, courseUrl } from './files.js';
import { addHero } from './rules/hero.js';
import { addItems } from './rules/items.js';
import { addStops } from './rules/stops.js';
import { Run } from './run.js';
import { addEffects } from './show/effects.js';
import { followHero } from './show/follow-camera.js';
import { animateParts, lightLamps } from './show/moving-parts.js';
import { addLandingSpot, addRobot } from './show/robot.js';
import { addScenery } from './show/scenery.js';
import { addSounds } from './show/sounds.js';

export class Game {
  readonly controls = createControls();
  readonly touch = new TouchControls(this.controls, { stick: 'move', buttons: { jump: 'Jump' } });
  readonly audio = new AudioMixer();
  readonly replay = new Replay();
  readonly assets = new AssetManager();
  readonly levels = new Levels<CourseName>({
    meadow: (level) => this.#build(level, 'meadow'),
    dusk: (level) => this.#build(level, 'dusk'),
  });
  readonly app: Application<PhysicsWorld>;
  /** The attempt at the current level. */
  run: Run | null = null;

  readonly #camera = new PerspectiveCamera({ near: 0.5, far: 220 });

  constructor(options: Pick<ApplicationOptions, 'canvas' | 'renderer' | 'stats' | 'reducedMotionSource'> = {}) {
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
    const { app, assets, audio, replay, controls } = this;
    const { scope } = level;
    (await assets.fetch(SCENE_FILE, courseUrl(name), { scope, types: COURSE_TYPES })).instantiate({ into: level });
    const course = level.find((node) => node instanceof Course) as Course;
    const run = new Run(level, course, level.keep(new SceneNode()));
    const [scenery, machines, robot, sky] = await Promise.all([
      assets.fetchModel(artUrl(`${name}.glb`), { scope }),
      assets.fetchModel(artUrl('machines.glb'), { scope }),
      assets.fetchModel(artUrl('hero.glb'), { scope }),
      assets.fetchEnvironment(artUrl(`${name}-sky.png`), { scope, sky: true }),
      addSounds(run, assets, audio),
    ]);
    for (const model of [scenery, machines]) {
      lightLamps(model.materials);
      run.kit.add(model.instantiate());
    }

    const hero = addHero(run, app.physics, controls);
    addStops(run, app.physics, hero);
    addItems(run, app.physics, hero);

    addScenery(run, app.physics, sky);
    addRobot(run, hero, robot);
    addLandingSpot(run, app.physics, hero);
    addEffects(run, hero);
    animateParts(run);
    followHero(run, this.#camera, app.poses, hero);

    level.onEnter.add(() => {
      this.run = run;
      scope.track(replay.addObject('run', run.state));
    });
  }
}
