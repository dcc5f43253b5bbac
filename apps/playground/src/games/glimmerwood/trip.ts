import { EventEmitter } from '@tickwork/core';
import type { Level } from '@tickwork/levels';
import type { SceneNode } from '@tickwork/scene';
import { AnimatedSprite, type MapObject, type SpriteAtlas, type TileMap } from '@tickwork/sprites';

/** The size of the picture, in its own pixels. */
export const SCREEN = { width: 320, height: 180 };

/** What the rules tell the sounds and effects. */
export type Cue = 'jump' | 'land' | 'bounce' | 'gem' | 'stomp' | 'hurt' | 'splash' | 'lantern' | 'home';

/** The custom properties of a map. */
interface MapSettings {
  title: string;
  music: string;
  /** The colour of what drifts in the air. */
  motes: string;
  next?: string;
}

/** One trip through a level. */
export class Trip {
  /** All that the rules know besides the physics world, for replay to save and check. Times are seconds on `clock`. */
  readonly state = {
    clock: 0,
    gems: 0,
    mishaps: 0,
    /** Where the fox comes back. */
    lantern: { x: 0, y: 0 },
    hurtAt: null as number | null,
    homeAt: null as number | null,
    fox: { speed: 0, lastFooting: -1, lastPress: -1, isJumping: false },
  };
  /** Each cue comes with the node that it happened to. */
  readonly cues = new EventEmitter<Record<Cue, SceneNode>>();
  readonly level: Level;
  readonly map: TileMap;
  readonly atlas: SpriteAtlas;
  readonly settings: MapSettings;
  readonly allGems: number;

  constructor(level: Level, map: TileMap, atlas: SpriteAtlas) {
    this.level = level;
    this.map = map;
    this.atlas = atlas;
    this.settings = map.properties as unknown as MapSettings;
    this.allGems = this.objectsOf('gem').length;
  }

  /** The layer of all that moves. */
  get actors(): SceneNode {
    return this.map.getLayer('actors');
  }

  objectsOf(type: string): MapObject[] {
    return this.map.objects.filter((object) => object.type === type);
  }

  /** Stands a sprite on an object's point. */
  place({ type, x, y }: MapObject, tag = type): AnimatedSprite {
    return this.actors.add(new AnimatedSprite(this.atlas.getFlipBook(tag), { name: type, x, y, pivot: [0.5, 1] }));
  }
}
