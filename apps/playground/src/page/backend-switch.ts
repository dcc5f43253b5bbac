import { byId } from '../dom.js';
import type { Backend } from '../kit/index.js';

const NAMES: Record<string, string | undefined> = { webgpu: 'WebGPU', webgl2: 'WebGL2' };
/** The note lies over the picture, and over a game's HUD. Afterwards the switch's colour and tooltip say the same. */
const NOTE_MILLISECONDS = 3500;
const SHOWING = { visibility: ['visible', 'visible', 'visible'], opacity: [1, 1, 0], offset: [0, 0.85, 1] };

async function whyNoWebGpu(): Promise<string | null> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  if (!gpu) return isSecureContext ? 'this browser does not have it' : 'it needs HTTPS or localhost';
  return (await gpu.requestAdapter().catch(() => null)) ? null : 'the browser offers no GPU adapter';
}

/** The choice of backend, and the note on which one runs. */
export class BackendSwitch {
  readonly #inputs = [...byId('backends').querySelectorAll('input')];
  readonly #note = byId('backend-note');
  readonly #webGpuProblem = whyNoWebGpu();

  constructor(onChoose: (backend: Backend) => void) {
    for (const input of this.#inputs) input.onchange = (): void => onChoose(input.value as Backend);
    void this.#markUnavailable();
  }

  showChosen(backend: Backend): void {
    for (const input of this.#inputs) input.checked = input.value === backend;
    this.#mark(undefined, '');
  }

  /** `isCurrent` is asked once the browser has answered, since the user may have moved on by then. */
  async showRunning(chosen: Backend, running: string | undefined, isCurrent: () => boolean): Promise<void> {
    const problem = await this.#webGpuProblem;
    if (!running || !isCurrent()) return;
    let text = `Running on ${NAMES[running] ?? running}`;
    if (problem) text += `. WebGPU is unavailable: ${problem}.`;
    else if (chosen === 'auto' && running !== 'webgpu') text += '. WebGPU did not start: choose it to see why.';
    this.#mark(running, text);
  }

  #mark(running: string | undefined, note: string): void {
    for (const input of this.#inputs) input.parentElement?.classList.toggle('running', input.value === running);
    this.#note.textContent = byId('backends').title = note;
    for (const showing of this.#note.getAnimations()) showing.cancel();
    if (note) this.#note.animate(SHOWING, NOTE_MILLISECONDS);
  }

  async #markUnavailable(): Promise<void> {
    const problem = await this.#webGpuProblem;
    const label = this.#inputs.find(({ value }) => value === 'webgpu')?.parentElement;
    if (!problem || !label) return;
    label.classList.add('unavailable');
    label.title = `Unavailable: ${problem}`;
  }
}
