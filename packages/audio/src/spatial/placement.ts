import type { SceneNode } from '@tickwork/scene';
import type { Listener } from './listener.js';

/** The time constant with which a sound glides to its new place, so that frames are not heard as steps. */
const GLIDE_TIME = 0.01;

const relative = /* @__PURE__ */ new Float64Array(6);

/** Where a sound is: at a node, or where that node was when it left the scene. */
export class Placement {
  readonly node: SceneNode;

  readonly #listener: Listener;
  readonly #options: PannerOptions;
  readonly #place = new Float64Array(6);
  readonly #sent = new Float64Array(6);
  #panner: PannerNode | null = null;
  #parameters: AudioParam[] = [];

  constructor(node: SceneNode, listener: Listener, options: PannerOptions) {
    this.node = node;
    this.#listener = listener;
    this.#options = options;
    listener.locate(node, this.#place);
  }

  createPanner(context: BaseAudioContext): PannerNode {
    const panner = new PannerNode(context, this.#options);
    this.#panner = panner;
    this.#parameters = [panner.positionX, panner.positionY, panner.positionZ];
    if (this.#options.coneOuterAngle !== undefined) {
      this.#parameters.push(panner.orientationX, panner.orientationY, panner.orientationZ);
    }
    this.#listener.follow();
    this.#measure();
    this.#sent.set(relative);
    for (const [index, parameter] of this.#parameters.entries()) parameter.value = relative[index] || 0;
    return panner;
  }

  follow(): void {
    if (this.#panner === null) return;
    this.#measure();
    for (let index = 0; index < this.#parameters.length; index++) {
      if (relative[index] === this.#sent[index] || !Number.isFinite(relative[index])) continue;
      this.#sent[index] = relative[index];
      this.#parameters[index].setTargetAtTime(relative[index], this.#panner.context.currentTime, GLIDE_TIME);
    }
  }

  #measure(): void {
    if (this.node.inScene) this.#listener.locate(this.node, this.#place);
    this.#listener.toOwnSpace(this.#place, relative);
    if (this.#listener.isFlat) bringForward(relative, this.#options.refDistance ?? 1);
  }
}

/**
 * In the listener's own plane a sound is wholly on one side, and jumps to the other as it passes. This turns one that is
 * within `width` of the middle to the front. Its distance, and the angle at which it faces the listener, stay the same.
 */
function bringForward(place: Float64Array, width: number): void {
  const x = place[0];
  const y = place[1];
  const z = place[2];
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (x * x + z * z >= width * width || distance === 0) return;
  const ahead = -Math.sqrt(width * width - x * x);
  const length = Math.sqrt(width * width + y * y);
  const along = (x * place[3] + y * place[4] + z * place[5]) / distance;
  const across = Math.sqrt(Math.max(place[3] ** 2 + place[4] ** 2 + place[5] ** 2 - along * along, 0));
  place[0] = (x * distance) / length;
  place[1] = (y * distance) / length;
  place[2] = (ahead * distance) / length;
  place[3] = (x * along) / length - (ahead * across) / width;
  place[4] = (y * along) / length;
  place[5] = (ahead * along) / length + (x * across) / width;
}
