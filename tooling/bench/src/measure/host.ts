/** What differs between measuring in a page and in Node. */
export interface Host {
  /** Such as "Chromium 140". */
  runtime: string;
  /** Imports a bundle by its path in the build folder. */
  load(path: string): Promise<unknown>;
  createCanvas(width: number, height: number): HTMLCanvasElement;
  /** Copies what the canvas shows into `out`. Call it in the task that drew the frame. */
  capture(canvas: HTMLCanvasElement, out: Uint8Array): Promise<void>;
  /** Sends a command of the DevTools protocol to this very page or process. */
  inspect(method: string, parameters?: object): Promise<unknown>;
  /** The JavaScript heap in use, plus the contents of typed arrays. */
  heapBytes(): Promise<number>;
  progress(message: string): void;
}

/** Runs `work` inside the next animation frame. */
export function inAnimationFrame<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    requestAnimationFrame(() => {
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      }
    });
  });
}
