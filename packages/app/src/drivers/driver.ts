/** A source of frames. An application attaches it in `start()` and detaches it in `stop()`. */
export interface Driver {
  /**
   * Starts calling `step` with the seconds since the last call, and returns a function that ends this. `step` never
   * throws: a frame's failure goes to the application's `onError`.
   */
  attach(step: (elapsed: number) => void): () => void;
}
