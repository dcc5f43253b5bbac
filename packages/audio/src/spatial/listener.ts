import { Camera, type PoseStore, type SceneNode, ScreenCamera, type Viewport } from '@tickwork/scene';

const matrix = /* @__PURE__ */ new Float64Array(16);
const rotation = /* @__PURE__ */ new Float64Array(4);

/**
 * The ears. Sounds are placed relative to them and the context's own listener is left alone, so that mixers can share a
 * context, and because Firefox's listener has no parameters.
 */
export class Listener {
  node: SceneNode | null = null;
  views: readonly Viewport[] = [];
  poses: PoseStore | null = null;
  /** Whether the game is seen without perspective, so that its sounds may pass right through the listener's plane. */
  isFlat = false;

  readonly #position = new Float64Array(3);
  /** Right, up and back, each of length 1. */
  readonly #axes = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

  /** Reads where the listener is now. Without one, it stays where it was. */
  follow(): void {
    if (this.node?.disposed) this.node = null;
    const camera = this.#findCamera();
    this.isFlat = camera?.isPerspective === false;
    const node = this.node ?? camera;
    if (node === null) return;
    // Scale is left out, as it is from the picture: a mirrored player must not swap the ears.
    if (node instanceof Camera) node.getEyeMatrix(matrix, this.poses);
    else this.#readPose(node);
    for (let axis = 0; axis < 3; axis++) {
      for (let row = 0; row < 3; row++) this.#axes[axis * 3 + row] = matrix[axis * 4 + row];
      this.#position[axis] = matrix[12 + axis];
      // Its position is the corner of its view, from where all that it shows would be heard on the right.
      if (node instanceof ScreenCamera) {
        this.#position[axis] += (matrix[axis] * node.width + matrix[4 + axis] * node.height) / 2;
      }
    }
  }

  /** Fills `place` with a node's world position, and then its -Z. */
  locate(node: SceneNode, place: Float64Array): void {
    this.#readMatrix(node);
    for (let axis = 0; axis < 3; axis++) {
      place[axis] = matrix[12 + axis];
      place[3 + axis] = -matrix[8 + axis];
    }
  }

  /** Fills `out` with a place as the listener sees it. */
  toOwnSpace(place: Float64Array, out: Float64Array): void {
    const axes = this.#axes;
    const x = place[0] - this.#position[0];
    const y = place[1] - this.#position[1];
    const z = place[2] - this.#position[2];
    for (let axis = 0; axis < 3; axis++) {
      const row = axis * 3;
      out[axis] = axes[row] * x + axes[row + 1] * y + axes[row + 2] * z;
      out[3 + axis] = axes[row] * place[3] + axes[row + 1] * place[4] + axes[row + 2] * place[5];
    }
  }

  #findCamera(): Camera | null {
    for (let index = 0; index < this.views.length; index++) {
      const { camera, target } = this.views[index];
      if (!target && !camera.disposed) return camera;
    }
    return null;
  }

  /** Fills `matrix` with a node's position and rotation. */
  #readPose(node: SceneNode): void {
    this.#readMatrix(node);
    if (this.poses === null) node.getWorldRotation(rotation);
    else this.poses.getDrawnRotation(node, rotation);
    const w = rotation[3];
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      matrix[axis * 4 + axis] = 1 - 2 * (rotation[next] * rotation[next] + rotation[last] * rotation[last]);
      matrix[axis * 4 + next] = 2 * (rotation[axis] * rotation[next] + w * rotation[last]);
      matrix[axis * 4 + last] = 2 * (rotation[axis] * rotation[last] - w * rotation[next]);
    }
  }

  #readMatrix(node: SceneNode): void {
    if (this.poses === null) node.getWorldMatrix(matrix);
    else this.poses.getDrawnMatrix(node, matrix);
  }
}
