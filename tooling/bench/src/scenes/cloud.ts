import { type CameraPose, FRAME_SECONDS, type MeshStage, type Pose } from '../engines/stage.js';
import type { Cast } from './cast.js';
import { createRandom } from './random.js';

const RADIUS = 46;
const CAMERA_DISTANCE = 112;
const SWAY = 2;

// A seat is a home position, a unit axis, and the cosine and sine of a phase.
const SEAT_LENGTH = 8;

/**
 * Places in a ball that the camera sees whole, each of which sways along and turns about an axis of its own. Phases are
 * added by the angle-sum rule, so a frame's time goes to the engine and not to `Math.sin`.
 */
export class Cloud {
  /** The size at which this many meshes hide about half of the ball, so that a missing or misplaced one shows. */
  readonly meshScale: number;

  readonly #seats: Float32Array;
  /** The cosine and sine of the clock's angle. */
  readonly #clock = Float64Array.of(1, 0);
  readonly #camera: CameraPose = new Float64Array(6);

  constructor(seatCount: number, meshCount = seatCount) {
    this.meshScale = Math.min(4, RADIUS / Math.sqrt(meshCount));
    this.#seats = new Float32Array(seatCount * SEAT_LENGTH);
    const random = createRandom(1);
    const direction = (length: number): number[] => {
      const height = 2 * random() - 1;
      const angle = 2 * Math.PI * random();
      const radius = Math.sqrt(1 - height * height) * length;
      return [radius * Math.cos(angle), height * length, radius * Math.sin(angle)];
    };
    for (let seat = 0; seat < seatCount; seat++) {
      const phase = 2 * Math.PI * random();
      const home = direction(RADIUS * Math.cbrt(random()));
      this.#seats.set([...home, ...direction(1), Math.cos(phase), Math.sin(phase)], seat * SEAT_LENGTH);
    }
  }

  /** Sets the time for the poses that follow. */
  setTick(tick: number): void {
    this.#clock[0] = Math.cos(tick * FRAME_SECONDS);
    this.#clock[1] = Math.sin(tick * FRAME_SECONDS);
  }

  writePose(seat: number, pose: Pose): void {
    const seats = this.#seats;
    const clock = this.#clock;
    const at = seat * SEAT_LENGTH;
    const cosine = seats[at + 6] * clock[0] - seats[at + 7] * clock[1];
    const sine = seats[at + 7] * clock[0] + seats[at + 6] * clock[1];
    const axisX = seats[at + 3] * sine;
    const axisY = seats[at + 4] * sine;
    const axisZ = seats[at + 5] * sine;
    pose[0] = seats[at] + axisX * SWAY;
    pose[1] = seats[at + 1] + axisY * SWAY;
    pose[2] = seats[at + 2] + axisZ * SWAY;
    pose[3] = axisX;
    pose[4] = axisY;
    pose[5] = axisZ;
    pose[6] = cosine;
  }

  /** Adds a mesh on each seat from `first` up to `end`. */
  fill(cast: Cast, motion: 'moving' | 'still', first: number, end: number): unknown[] {
    return Array.from({ length: end - first }, (_, index) => {
      this.writePose(first + index, cast.pose);
      return cast.add(motion);
    });
  }

  /** Moves and turns the meshes of the first seats. */
  move(stage: MeshStage, meshes: readonly unknown[], pose: Pose, tick: number): void {
    this.setTick(tick);
    for (let seat = 0; seat < meshes.length; seat++) {
      this.writePose(seat, pose);
      stage.place(meshes[seat], pose);
    }
  }

  /** Puts the camera on its circle round the ball. */
  orbitCamera(stage: MeshStage, tick: number): void {
    const angle = 0.2 * tick * FRAME_SECONDS;
    this.#camera[0] = CAMERA_DISTANCE * Math.sin(angle);
    this.#camera[2] = CAMERA_DISTANCE * Math.cos(angle);
    stage.placeCamera(this.#camera);
  }
}
