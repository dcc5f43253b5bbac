// Glimmerwood without its HUD and menus. It runs in a page, or in Node to check a recording.
import { Application, type ApplicationOptions } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { AudioMixer } from '@tickwork/audio';
import { TouchControls } from '@tickwork/input';
import { type Level, Levels } from '@tickwork/levels';
import { particlesPlugin } from '@tickwork/particles';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Replay } from '@tickwork/replay';
import { ScreenCamera } from '@tickwork/scene';
import { createPixelPerfectViewport, SPRITE_ATLAS, type SpriteAtlas, SpriteLayer, TILE_MAP } from '@tickwork/sprites';
import { createControls } from './controls.js';
import { Fox } from './rules/fox.js';
import { addBeetles, addTerrain } from './rules/hazards.js';
import { addGoals, addToys } from './rules/things.js';
import { dressFox } from './show/fox-sprite.js';
import { addParticles } from './show/particles.js';
import { scrollWith } from './show/scrolling.js';
import { loadSounds } from './show/sounds.js';
import { SCREEN, Trip } from './trip.js';

export const FIRST_LEVEL = 'glade';

const CRISP = { magFilter: 'nearest' } as const;

export class Game {
  readonly app: Application<PhysicsWorld2D, AssetManager>;
  readonly levels = new Levels<string>({ glade: (level) => this.#build(level), marsh: (level) => this.#build(level) });
  readonly replay = new Replay();
  readonly audio = new AudioMixer();
  readonly controls = createControls();
  readonly touch = new TouchControls(this.controls, { stick: 'move', buttons: { jump: 'Jump' } });
  /** The one in the current level. */
  trip: Trip | null = null;

  readonly #camera = new ScreenCamera();
  readonly #artFolder: string;

  /** @param artFolder The URL of the folder of maps and sprites. */
  constructor(artFolder: string, options: Omit<ApplicationOptions, 'physics' | 'assets' | 'plugins'> = {}) {
    const assets = new AssetManager();
    this.#artFolder = artFolder;
    this.app = new Application({
      physics: ({ poses }) => new PhysicsWorld2D({ poses, space: 'screen', unitsPerMeter: 16, gravity: [0, 820] }),
      plugins: [this.levels, this.replay, this.audio, this.controls, this.touch, particlesPlugin()],
      assets,
      antialias: false,
      ...options,
    });
    this.app.scene.scope.track(assets);
    this.app.views.push(
      createPixelPerfectViewport(this.app.scene.add(this.#camera), this.app, { ...SCREEN, layers: 1 }),
    );
  }

  fetchAtlas(scope: Level['scope']): Promise<SpriteAtlas> {
    return this.app.assets.fetch(SPRITE_ATLAS, new URL('actors.json', this.#artFolder), { ...CRISP, scope });
  }

  async #build(level: Level): Promise<void> {
    const { assets, physics, poses } = this.app;
    const { scope } = level;
    const [map, atlas] = await Promise.all([
      assets.fetch(TILE_MAP, new URL(`${level.name}.tmj`, this.#artFolder), { ...CRISP, scope }),
      this.fetchAtlas(scope),
    ]);
    level.add(new SpriteLayer({ snapToPixels: true })).add(map);
    const trip = new Trip(level, map, atlas);

    const fox = level.addSystem(new Fox(trip, physics, this.controls));
    addTerrain(trip, physics, fox);
    addBeetles(trip, physics, fox);
    addToys(trip, physics, fox);
    addGoals(trip, physics, fox);

    dressFox(trip, fox.body);
    addParticles(trip, this.#camera);
    scrollWith(trip, fox.body, this.#camera, poses);
    await loadSounds(trip, assets, this.audio);

    level.onEnter.add(() => {
      scope.track(this.replay.addObject('trip', trip.state));
      this.trip = trip;
    });
  }
}
