// What a node can have beside its properties. Each is one field of its entry. Other packages are known only by their types.
import type { AnimatedNode, MeshDeformer, PlaybackOptions } from '@tickwork/animation';
import type { Mesh, SceneNode } from '@tickwork/scene';
import type { Tile, TileLayer } from '@tickwork/sprites';
import { type Fields, hasAny, isFields } from './format.js';

interface StoredJoint {
  readonly body: unknown;
  readonly other: { readonly node: SceneNode } | null;
  getOptions(): Fields;
  setLimits(limits: never, axis?: never): unknown;
  setMotor(motor: never, axis?: never): unknown;
}

interface StoredBody {
  readonly joints: readonly StoredJoint[];
  getOptions(): Fields;
}

/** What scene files need of a physics world. `PhysicsWorld` and `PhysicsWorld2D` have it. */
export interface ScenePhysics {
  /** The body of a node, or null. */
  getBody(node: SceneNode): object | null;
  /** Gives a node a body. */
  addBody(node: SceneNode, options: never): unknown;
  /** Gives a node a character. */
  addCharacter(node: SceneNode, options: never): unknown;
  /** Joins two bodies. */
  addJoint(body: never, other: never, options: never): unknown;
}

export interface Attachment {
  readonly field: string;
  /** It is added once the whole hierarchy stands, after those before it in the list. */
  readonly isPhysics?: true;
  /** Undefined if the node has none. */
  read(node: SceneNode, physics: ScenePhysics | null): unknown;
  write(node: SceneNode, value: never, physics: ScenePhysics): void;
}

const bodyOf = (node: SceneNode, physics: ScenePhysics | null): StoredBody | null =>
  (physics?.getBody(node) as StoredBody | null) ?? null;

function readBody(node: SceneNode, physics: ScenePhysics | null, isCharacter: boolean): unknown {
  const body = bodyOf(node, physics);
  return body && 'jump' in body === isCharacter ? body.getOptions() : undefined;
}

function changesFrom(defaults: Fields, source: object): Fields {
  const entries = Object.keys(defaults).map((name) => [name, (source as Fields)[name]] as const);
  return Object.fromEntries(entries.filter(([name, value]) => value !== defaults[name]));
}

/** A model with nothing to animate has these members too, and they throw. */
export function isAnimated(node: SceneNode): node is AnimatedNode {
  return 'animation' in node && 'clips' in node && (node as AnimatedNode).targets instanceof Map;
}

const ANIMATION: Attachment = {
  field: 'animation',
  read(node): unknown {
    if (!isAnimated(node)) return undefined;
    const { animation: player, clips } = node;
    const playing = player.layers[0].playbacks.map((playback) => ({
      clip: clips.find(playback.clip.name) === playback.clip ? playback.clip.name : [...clips].indexOf(playback.clip),
      ...changesFrom({ time: 0, speed: 1, weight: 1, loop: true }, playback),
    }));
    const fields = {
      ...changesFrom({ speed: 1, clock: 'scaled', paused: false }, player),
      ...(playing.length > 0 && { playing }),
    };
    return hasAny(fields) ? fields : undefined;
  },
  write(node, value: Fields | null): void {
    if (!isAnimated(node))
      throw new TypeError('this node has no clips. Only an instance of an animated model can play any.');
    const { speed = 1, clock = 'scaled', paused = false, playing = [] } = value ?? {};
    const player = Object.assign(node.animation, { speed, clock, paused: paused === true });
    player.stop(0);
    for (const [index, { clip, ...options }] of (playing as (PlaybackOptions & { clip: string })[]).entries()) {
      const { time, speed: rate, weight, loop } = options;
      player[index === 0 ? 'play' : 'blend'](clip, { time, speed: rate, weight, loop });
    }
  },
};

const weightsOf = (node: SceneNode): MeshDeformer['morphWeights'] | undefined =>
  ((node as Mesh).deformer as MeshDeformer | null | undefined)?.morphWeights;

const MORPH_WEIGHTS: Attachment = {
  field: 'morphWeights',
  read: (node) => (weightsOf(node) ? Array.from(weightsOf(node)?.values ?? []) : undefined),
  write(node, values: number[]): void {
    const weights = weightsOf(node);
    if (!weights) throw new TypeError('this node has no morph targets.');
    for (const [index, weight] of values.entries()) weights.set(index, weight);
  },
};

/** A larger layer is mostly empty, so its cells are listed with their places. */
const MOST_CELLS_IN_ROWS = 2 ** 22;
const FLIPS = { x: 'flipX', y: 'flipY', d: 'flipDiagonal' } as const;

/** A row is a line of text, so that a map can be read and merged. A cell is `.`, or a place in the palette and its flips. */
const TILES: Attachment = {
  field: 'tiles',
  read(node): unknown {
    if (!('forEachTile' in node)) return undefined;
    const layer = node as TileLayer;
    const palette = new Map<Tile, number>();
    const cell = (column: number, row: number): string => {
      const tile = layer.getTile(column, row);
      if (!tile) return '.';
      if (!palette.has(tile)) palette.set(tile, palette.size);
      const flips = layer.getFlips(column, row);
      return (
        palette.get(tile) +
        Object.entries(FLIPS)
          .map(([letter, name]) => (flips[name] ? letter : ''))
          .join('')
      );
    };
    if (layer.rows * layer.columns > MOST_CELLS_IN_ROWS) {
      const places: [column: number, row: number][] = [];
      layer.forEachTile((_tile, column, row) => places.push([column, row]));
      const cells = places
        .sort((one, other) => one[1] - other[1] || one[0] - other[0])
        .map((place) => [...place, cell(...place)]);
      return { palette: [...palette.keys()], cells };
    }
    const rows = Array.from({ length: layer.rows }, (_row, row) =>
      Array.from({ length: layer.columns }, (_column, column) =>
        cell(layer.firstColumn + column, layer.firstRow + row),
      ).join(' '),
    );
    return palette.size > 0 ? { palette: [...palette.keys()], rows } : undefined;
  },
  write(node, value: { palette: Tile[]; rows?: string[]; cells?: [number, number, string][] } | null): void {
    if (!('forEachTile' in node)) throw new TypeError('this node is no TileLayer.');
    const layer = node as TileLayer;
    layer.forEachTile((_tile, column, row) => layer.setTile(column, row, null));
    const place = (column: number, row: number, cell: string): void => {
      if (cell === '.') return;
      const tile = /^\d+x?y?d?$/.test(cell) && value?.palette[Number.parseInt(cell, 10)];
      if (!tile)
        throw new RangeError(`the cell in row ${row}, column ${column} is neither "." nor a place in the palette.`);
      const flips = Object.fromEntries(Object.entries(FLIPS).map(([letter, name]) => [name, cell.includes(letter)]));
      layer.setTile(column, row, tile, flips);
    };
    for (const [column, row, cell] of value?.cells ?? []) place(column, row, cell);
    for (const [row, line] of (value?.rows ?? []).entries()) {
      for (const [column, cell] of line.trim().split(/ +/).entries())
        place(layer.firstColumn + column, layer.firstRow + row, cell);
    }
  },
};

const JOINTS: Attachment = {
  field: 'joints',
  isPhysics: true,
  read(node, physics): unknown {
    const body = bodyOf(node, physics);
    const own = body?.joints.filter((joint) => joint.body === body) ?? [];
    return own.length > 0 ? own.map((joint) => ({ to: joint.other?.node, ...joint.getOptions() })) : undefined;
  },
  write(node, joints: Fields[], physics): void {
    for (const { to, drives, ...options } of joints) {
      const other = to ? physics.getBody(to as SceneNode) : null;
      if (to && !other) throw new TypeError('what a joint leads "to" is no node with a body.');
      const joint = physics.addJoint(physics.getBody(node) as never, other as never, options as never) as StoredJoint;
      for (const [index, drive] of ((drives ?? []) as unknown[]).entries()) {
        const { limits = null, motor = null } = isFields(drive) ? drive : {};
        joint.setLimits(limits as never, 'xyz'[index] as never);
        joint.setMotor(motor as never, 'xyz'[index] as never);
      }
    }
  },
};

export const ATTACHMENTS: readonly Attachment[] = [
  ANIMATION,
  MORPH_WEIGHTS,
  TILES,
  {
    field: 'character',
    isPhysics: true,
    read: (node, physics) => readBody(node, physics, true),
    write: (node, options, physics) => physics.addCharacter(node, options),
  },
  {
    field: 'body',
    isPhysics: true,
    read: (node, physics) => readBody(node, physics, false),
    write: (node, options, physics) => physics.addBody(node, options),
  },
  JOINTS,
];
