import type { JsonValue } from '@tickwork/assets';

/** What each part of a map counts against `limits.nodes`, in step with the memory and time that it takes. */
const WEIGHTS = { layer: 1, object: 1, chunk: 1, tile: 4, frame: 1, value: 0.25 };

/** Counts what a map takes, with all its tilesets and templates, against the manager's limits. */
export class Budget {
  #nodes = 0;
  #layers = 0;
  #bytes = 0;

  spend(kind: keyof typeof WEIGHTS, count: number, place: JsonValue): void {
    this.#nodes += WEIGHTS[kind] * count;
    place.requireWithin('nodes', Math.ceil(this.#nodes));
    if (kind !== 'layer') return;
    this.#layers += count;
    place.requireWithin('listLength', this.#layers);
  }

  spendBytes(bytes: number, place: JsonValue): void {
    this.#bytes += bytes;
    place.requireWithin('decodedBytes', this.#bytes);
  }
}

/** The file that a value is in. */
export interface Origin {
  readonly budget: Budget;
  /** From the map's folder to the file's. */
  readonly folderUri: string;
}
