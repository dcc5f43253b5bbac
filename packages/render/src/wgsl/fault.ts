/** Anything that came from the shader's text. */
export interface Located {
  /** Offset in the joined text. */
  readonly at: number;
}

/** What is wrong with a shader, and where. `analyzeShader` turns it into the error that users see. */
export class ShaderFault extends Error implements Located {
  readonly at: number;

  constructor(at: number, cause: string) {
    super(cause);
    this.at = at;
  }
}

export function fail(place: Located, cause: string): never {
  throw new ShaderFault(place.at, cause);
}

/** Refuses what may well be valid WGSL. */
export function failOutsideSubset(place: Located, feature: string): never {
  fail(place, `${feature} is outside the WGSL subset`);
}
