import type { Subject } from '../engines/catalog.js';
import type { MeshStage, Stage } from '../engines/stage.js';
import type { Target } from '../report/targets.js';

/** The user's code for one frame. `tick` counts sixtieths of a second, and may jump. */
export type Update = (tick: number) => void;

/** Builds the scene on an engine. It counts towards the time to first frame and the heap per node. */
export type Populate<RowStage = MeshStage> = (stage: RowStage) => Update | Promise<Update>;

/** One scene, described once for all engines, and what Tickwork should achieve on it. */
export interface Row<RowStage extends Stage = MeshStage> {
  id: string;
  /** Follows the count: "10,000 meshes, all moving". */
  title: string;
  /** How many nodes. With several counts, each engine runs them all side by side. */
  counts: readonly number[];
  /** The engines that take part, by the first half of their ids. Their adapters must make a `RowStage`. */
  engines: readonly string[];
  /** Chooses their adapters for something other than meshes. */
  subject?: Subject;
  /** A file that it needs from the samples folder, and finds under `/samples/`. Without it the row is skipped. */
  sample?: string;
  targets: readonly Target[];
  /** Whether it runs when no rows are named. */
  isHeadline?: boolean;
  /** Whether it is left to `--node` unless it is named. */
  needsRealGpu?: boolean;
  /** Fewer than the usual, for a row whose frame is many steps. */
  frames?: { warmUpFrames: number; timedFrames: number };
  /** Makes it a row about starting only: this many launches, and no frame times. */
  starts?: number;
  /** Whether the time to first frame leaves out loading and starting the engine. */
  startsWithEngineReady?: boolean;
  /** In a row that simulates, the share of the bodies that must be awake after the timed frames. */
  awakeShare?: number;
  /** Makes the scene's data, which is neither timed nor counted as the engine's memory. */
  describe(count: number): Populate<RowStage> | Promise<Populate<RowStage>>;
}

/** A row for whatever kind of stage. */
export type AnyRow = Row<never>;

export const ORDINARY_ENGINES = ['tickwork', 'three', 'babylon', 'playcanvas'];
export const WITH_HAND_TUNED = [...ORDINARY_ENGINES, 'instanced'];
