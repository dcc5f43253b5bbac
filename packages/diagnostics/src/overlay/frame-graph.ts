import type { FrameStats } from '../frame-stats.js';
import { append, MUTED } from './elements.js';

/** The colour of each curve, which the label of its row shares. */
export const CURVE_COLORS = { interval: '#f0f2f6', cpuFrameTime: '#ffc857', gpuFrameTime: '#5cc8ff' } as const;

const SVG = 'http://www.w3.org/2000/svg';
const FRAMES = 120;
const HEIGHT = 44;
/** The scale doubles from here until the slowest frame fits, so a steady 60 Hz is a line in the lower half. */
const SMALLEST_SCALE_MILLISECONDS = 40;

/** The time between frames, on the CPU and on the GPU, for each of the latest frames. */
export class FrameGraph {
  /** For each curve a ring of milliseconds, in which NaN is a frame that was not measured. */
  readonly #rings: Float32Array[] = [];
  readonly #curves: SVGElement[] = [];
  readonly #scale: HTMLElement;
  #next = 0;

  constructor(panel: HTMLElement) {
    const page = panel.ownerDocument;
    const frame = append(panel, 'div', { position: 'relative', height: `${HEIGHT}px`, margin: '4px 0' });
    const picture = frame.appendChild(page.createElementNS(SVG, 'svg'));
    picture.setAttribute('viewBox', `0 0 ${FRAMES - 1} ${HEIGHT}`);
    picture.setAttribute('preserveAspectRatio', 'none');
    picture.setAttribute('role', 'img');
    picture.setAttribute('aria-label', `Frame times of the last ${FRAMES} frames`);
    Object.assign(picture.style, { position: 'absolute', width: '100%', height: '100%', background: '#ffffff12' });
    for (const stroke of Object.values(CURVE_COLORS)) {
      const curve = picture.appendChild(page.createElementNS(SVG, 'polyline'));
      Object.assign(curve.style, { stroke, fill: 'none', vectorEffect: 'non-scaling-stroke' });
      this.#curves.push(curve);
      this.#rings.push(new Float32Array(FRAMES).fill(NaN));
    }
    this.#scale = append(frame, 'span', { position: 'absolute', left: '3px', fontSize: '9px', color: MUTED });
  }

  sample(stats: Readonly<FrameStats>, intervalMilliseconds: number): void {
    this.#rings[0][this.#next] = intervalMilliseconds;
    this.#rings[1][this.#next] = stats.cpuFrameTime * 1000;
    this.#rings[2][this.#next] = stats.gpuFrameTime * 1000;
    this.#next = (this.#next + 1) % FRAMES;
  }

  refresh(): void {
    let scale = SMALLEST_SCALE_MILLISECONDS;
    for (const ring of this.#rings) for (const milliseconds of ring) while (milliseconds > scale) scale *= 2;
    this.#scale.textContent = `${scale} ms`;
    this.#rings.forEach((ring, index) => {
      let points = '';
      for (let x = 0; x < FRAMES; x++) {
        const milliseconds = ring[(this.#next + x) % FRAMES];
        if (milliseconds >= 0) points += `${x},${((HEIGHT - 1) * (1 - milliseconds / scale) + 0.5).toFixed(1)} `;
      }
      this.#curves[index].setAttribute('points', points);
    });
  }
}
