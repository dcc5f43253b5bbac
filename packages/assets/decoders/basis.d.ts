// The part of Basis Universal's transcoder that is used.

export interface Ktx2File {
  isValid(): boolean;
  isUASTC(): boolean;
  getHasAlpha(): boolean;
  startTranscoding(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(
    out: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaOnly: number,
    firstChannel: number,
    secondChannel: number,
  ): number;
  close(): void;
  delete(): void;
}

export interface Basis {
  readonly KTX2File: new (bytes: Uint8Array) => Ktx2File;
  initializeBasis(): void;
}

export const packedWasm: string;
export function start(settings: object): Promise<Basis>;
